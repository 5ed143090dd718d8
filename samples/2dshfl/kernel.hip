#include <hip/hip_runtime.h>

#include "launch.h"

#define TILE_SIDE 4

/* Waves are cut from a block with x varying fastest, whatever the block's shape. */
static __device__ int lane_of(unsigned x, unsigned y)
{
    return (int)(y * blockDim.x + x);
}

/* A block is one wave, TILE_SIDE wide: a stack of square tiles, one element per thread. */
static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    unsigned x = threadIdx.x, y = threadIdx.y % TILE_SIDE, tile_top = threadIdx.y - y;
    size_t first_row = blockIdx.y * blockDim.y + tile_top, first_col = blockIdx.x * TILE_SIDE;

    bool inside = first_row + y < rows && first_col + x < cols;
    float mine = inside ? input[(first_row + y) * cols + first_col + x] : 0;

    /* Swap with the thread across the tile's diagonal. */
    float mirrored = __shfl(mine, lane_of(y, tile_top + x));

    if (first_row + x < rows && first_col + y < cols)
        output[(first_col + y) * rows + first_row + x] = mirrored;
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                                       unsigned wave_size)
{
    dim3 block(TILE_SIDE, wave_size / TILE_SIDE);
    dim3 grid(blocks_for(cols, block.x), blocks_for(rows, block.y));
    transpose<<<grid, block>>>(output, input, rows, cols);
    return hipGetLastError();
}
