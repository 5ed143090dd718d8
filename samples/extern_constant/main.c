#include <stdlib.h>

#include "sample.h"

hipError_t set_line(int slope, int offset);
hipError_t launch_line(int *output, const int *input, size_t count);

static void apply_line_on_gpu(size_t count, int slope, int offset)
{
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, count * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    HIP_CHECK(set_line(slope, offset));
    HIP_CHECK(launch_line(device_output, device_input, count));

    for (size_t i = 0; i < count; i++)
        expected[i] = slope * expected[i] + offset;
    expect_device_ints(device_output, expected, count, "computes %d x + %d for %zu numbers", slope,
                       offset, count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Sets a __constant__ that another file defines.",
                                  .count = 512});
    for (size_t count; sample_next_count(&count);) {
        /* Twice, to show that each launch sees the latest values. */
        apply_line_on_gpu(count, 3, 7);
        apply_line_on_gpu(count, -5, 11);
    }
    return sample_finish();
}
