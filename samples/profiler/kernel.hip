#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

static __global__ void square(int *numbers, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        numbers[i] *= numbers[i];
}

extern "C" hipError_t launch_square(int *numbers, size_t count, hipStream_t stream)
{
    square<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(numbers, count);
    return hipGetLastError();
}
