#include <limits.h>
#include <stdlib.h>

#include "sample.h"

hipError_t launch_sort(int *keys, unsigned count);

static void sort_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *expected = seeded_ints(count, INT_MIN, INT_MAX);
    int *device_input = copy_to_device(expected, bytes);
    int *device_keys = device_buffer(bytes);

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch)) {
        /* Each lap must start from unsorted keys. */
        HIP_CHECK(hipMemcpyAsync(device_keys, device_input, bytes, hipMemcpyDeviceToDevice, NULL));
        HIP_CHECK(launch_sort(device_keys, count));
    }

    sort_ints(expected, count);
    expect_device_ints(device_keys, expected, count, "sorts %zu keys", count);
    stopwatch_report(&watch, count, "billion keys/s");

    HIP_CHECK(hipFree(device_keys));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Sorts with a fixed network of comparisons.", .count = 8192});
    for (size_t count; sample_next_count(&count);)
        sort_on_gpu(count);
    return sample_finish();
}
