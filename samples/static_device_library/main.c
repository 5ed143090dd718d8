#include <stdlib.h>

#include "sample.h"

hipError_t launch_square(int *output, const int *input, size_t count);

static void square_on_gpu(size_t count)
{
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, count * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    HIP_CHECK(launch_square(device_output, device_input, count));

    for (size_t i = 0; i < count; i++)
        expected[i] *= expected[i];
    expect_device_ints(device_output, expected, count, "squares %zu numbers", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Calls a device function from a static library.",
                                  .count = 512});
    for (size_t count; sample_next_count(&count);)
        square_on_gpu(count);
    return sample_finish();
}
