#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

static __global__ void add(int *output, const int *input, int addend, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        output[i] = input[i] + addend;
}

extern "C" hipError_t launch_add(int *output, const int *input, int addend, size_t count,
                                 hipStream_t stream)
{
    add<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(output, input, addend, count);
    return hipGetLastError();
}
