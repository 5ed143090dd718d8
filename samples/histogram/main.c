#include <limits.h>
#include <stdlib.h>

#include "sample.h"

#define BINS (UCHAR_MAX + 1)

hipError_t launch_histogram(int *bins, const unsigned char *bytes, size_t count, unsigned blocks);

static void count_on_gpu(size_t count)
{
    unsigned char *host_bytes = (void *)seeded_ints(count / sizeof(int) + 1, INT_MIN, INT_MAX);
    unsigned char *device_bytes = copy_to_device(host_bytes, count);
    int *device_bins = device_buffer(BINS * sizeof(int));

    unsigned blocks = 8 * sample_device()->multiProcessorCount;
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch)) {
        HIP_CHECK(hipMemsetAsync(device_bins, 0, BINS * sizeof(int), NULL));
        HIP_CHECK(launch_histogram(device_bins, device_bytes, count, blocks));
    }

    int expected[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        expected[host_bytes[i]]++;
    expect_device_ints(device_bins, expected, BINS, "counts %zu bytes", count);
    stopwatch_report(&watch, count, "GB/s");

    HIP_CHECK(hipFree(device_bins));
    HIP_CHECK(hipFree(device_bytes));
    free(host_bytes);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Counts how often each byte occurs.", .count = 1 << 20});
    for (size_t count; sample_next_count(&count);)
        count_on_gpu(count);
    return sample_finish();
}
