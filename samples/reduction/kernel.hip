#include <hip-samples/device.h>
#include <hip/hip_runtime.h>

#define BLOCK_SIZE 256

static __global__ void sum(int *total, const int *input, size_t count)
{
    size_t first = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    size_t stride = (size_t)gridDim.x * BLOCK_SIZE;

    /* Each thread adds up its share, 16 bytes to a load. hipMalloc aligns well enough for that. */
    const int4 *fours = (const int4 *)input;
    int mine = 0;
    for (size_t i = first; i < count / 4; i += stride) {
        int4 four = fours[i];
        mine += four.x + four.y + four.z + four.w;
    }
    if (first < count % 4)
        mine += input[count - 1 - first];

    /* Each block adds up its threads, and one atomic for each block adds up the grid. */
    int ours = hips_block_sum(mine);
    if (threadIdx.x == 0)
        atomicAdd(total, ours);
}

extern "C" hipError_t launch_sum(int *total, const int *input, size_t count, unsigned blocks)
{
    sum<<<blocks, BLOCK_SIZE>>>(total, input, count);
    return hipGetLastError();
}
