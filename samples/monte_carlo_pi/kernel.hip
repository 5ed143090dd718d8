#include <hip-samples/device.h>
#include <hip/hip_runtime.h>

#include "dart.h"

#define BLOCK_SIZE 256

static __global__ void throw_darts(int *hits, size_t darts)
{
    size_t first = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    size_t stride = (size_t)gridDim.x * BLOCK_SIZE;
    int mine = 0;
    for (size_t dart = first; dart < darts; dart += stride)
        mine += dart_hits(dart);

    int ours = hips_block_sum(mine);
    if (threadIdx.x == 0)
        atomicAdd(hits, ours);
}

extern "C" hipError_t launch_throw_darts(int *hits, size_t darts, unsigned blocks)
{
    throw_darts<<<blocks, BLOCK_SIZE>>>(hits, darts);
    return hipGetLastError();
}
