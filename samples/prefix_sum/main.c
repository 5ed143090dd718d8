#include <stdlib.h>

#include "sample.h"

size_t scan_scratch_count(size_t count);
hipError_t launch_scan(int *output, const int *input, size_t count, int *scratch);

static void scan_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    /* Never zero, so that each one matters, and small enough that no sum overflows. */
    int *expected = seeded_ints(count, 1, 7);
    int *device_input = copy_to_device(expected, bytes);
    int *device_output = device_buffer(bytes);
    int *device_scratch = device_buffer(scan_scratch_count(count) * sizeof(int));

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(launch_scan(device_output, device_input, count, device_scratch));

    for (size_t i = 1; i < count; i++)
        expected[i] += expected[i - 1];
    expect_device_ints(device_output, expected, count, "scans %zu numbers", count);
    stopwatch_report(&watch, 2 * bytes, "GB/s");

    HIP_CHECK(hipFree(device_scratch));
    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Computes a vector's running totals.", .count = 1 << 18});
    for (size_t count; sample_next_count(&count);)
        scan_on_gpu(count);
    return sample_finish();
}
