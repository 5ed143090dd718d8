#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

static __global__ void double_and_add(int *numbers, int addend, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        numbers[i] = 2 * numbers[i] + addend;
}

extern "C" hipError_t launch_step(int *numbers, int addend, size_t count, hipStream_t stream)
{
    unsigned blocks = blocks_for(count, BLOCK_SIZE);
    double_and_add<<<blocks, BLOCK_SIZE, 0, stream>>>(numbers, addend, count);
    return hipGetLastError();
}
