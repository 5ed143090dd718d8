#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

/* Nothing in a kernel tells its own GPU's memory from a peer's. */
static __global__ void negate(int *output, const int *input, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        output[i] = -input[i];
}

extern "C" hipError_t launch_negate(int *output, const int *input, size_t count)
{
    negate<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(output, input, count);
    return hipGetLastError();
}
