#include <stdlib.h>

#include "sample.h"

hipError_t launch_sum(int *total, const int *input, size_t count, unsigned blocks);

static void sum_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    /* Never zero, so that each one matters, and small enough that no sum overflows. */
    int *host_input = seeded_ints(count, 1, 7);
    int *device_input = copy_to_device(host_input, bytes);
    int *device_total = device_buffer(sizeof(int));

    unsigned blocks = 8 * sample_device()->multiProcessorCount;
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch)) {
        HIP_CHECK(hipMemsetAsync(device_total, 0, sizeof(int), NULL));
        HIP_CHECK(launch_sum(device_total, device_input, count, blocks));
    }

    int expected = 0;
    for (size_t i = 0; i < count; i++)
        expected += host_input[i];
    expect_device_ints(device_total, &expected, 1, "sums %zu numbers", count);
    stopwatch_report(&watch, bytes, "GB/s");

    HIP_CHECK(hipFree(device_total));
    HIP_CHECK(hipFree(device_input));
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Sums a vector.", .count = 1 << 20});
    for (size_t count; sample_next_count(&count);)
        sum_on_gpu(count);
    return sample_finish();
}
