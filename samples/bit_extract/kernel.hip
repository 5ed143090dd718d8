#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

static __global__ void extract(int *fields, const int *words, size_t count, unsigned offset,
                               unsigned width)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        fields[i] = (int)__bitextract_u32(words[i], offset, width);
}

extern "C" hipError_t launch_extract(int *fields, const int *words, size_t count, unsigned offset,
                                     unsigned width)
{
    extract<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(fields, words, count, offset, width);
    return hipGetLastError();
}
