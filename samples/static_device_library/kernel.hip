#include <hip-samples/device.h>
#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

/* hips_square_me is only declared here. Its body comes from the archive, at link time. */
static __global__ void square(int *output, const int *input, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        output[i] = hips_square_me(input[i]);
}

extern "C" hipError_t launch_square(int *output, const int *input, size_t count)
{
    square<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(output, input, count);
    return hipGetLastError();
}
