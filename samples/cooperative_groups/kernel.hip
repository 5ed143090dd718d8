#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

#include "launch.h"
#include "sizes.h"

namespace cg = cooperative_groups;

/* The group in the signature says who must call this. Its first thread gets the sum. */
template <class Group> static __device__ int sum_over(const Group &group, int *cells, int value)
{
    unsigned rank = group.thread_rank();
    for (unsigned half = group.size() / 2; half > 0; half /= 2) {
        cells[rank] = value;
        group.sync();
        if (rank < half)
            value += cells[rank + half];
        group.sync();
    }
    return value;
}

static __global__ void sum_groups(int *block_sums, int *tile_sums, const int *input, size_t count)
{
    __shared__ int cells[BLOCK_SIZE];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<TILE_SIZE> tile = cg::tiled_partition<TILE_SIZE>(block);

    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + block.thread_rank();
    int value = i < count ? input[i] : 0;

    int block_sum = sum_over(block, cells, value);
    if (block.thread_rank() == 0 && i < count)
        block_sums[i / BLOCK_SIZE] = block_sum;

    /* Each tile works in its own part of the array, and waits for no other. */
    int *tile_cells = cells + (block.thread_rank() - tile.thread_rank());
    int tile_sum = sum_over(tile, tile_cells, value);
    if (tile.thread_rank() == 0 && i < count)
        tile_sums[i / TILE_SIZE] = tile_sum;
}

extern "C" hipError_t launch_sum_groups(int *block_sums, int *tile_sums, const int *input,
                                        size_t count)
{
    sum_groups<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(block_sums, tile_sums, input, count);
    return hipGetLastError();
}
