#include <stdlib.h>

#include "sample.h"

hipError_t launch_saxpy(float a, const float *x, float *y, size_t count, unsigned blocks);

static void saxpy_on_gpu(size_t count)
{
    const float a = 2.5F;
    size_t bytes = count * sizeof(float);
    float *host_x = seeded_floats(count, -1000, 1000);
    float *host_y = seeded_floats(count, -1000, 1000);
    float *device_x = copy_to_device(host_x, bytes);
    float *device_y = copy_to_device(host_y, bytes);

    /* The grid fits the GPU, not the data: a few blocks for each multiprocessor. */
    unsigned blocks = 8 * sample_device()->multiProcessorCount;
    HIP_CHECK(launch_saxpy(a, device_x, device_y, count, blocks));

    for (size_t i = 0; i < count; i++)
        host_y[i] = a * host_x[i] + host_y[i];
    expect_device_floats(device_y, host_y, count, "computes a x + y for %zu elements", count);

    HIP_CHECK(hipFree(device_y));
    HIP_CHECK(hipFree(device_x));
    free(host_y);
    free(host_x);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Computes y = a x + y with a grid-stride loop.",
                                  .count = 1000000});
    for (size_t count; sample_next_count(&count);)
        saxpy_on_gpu(count);
    return sample_finish();
}
