#include <hip/hip_runtime.h>

#include "launch.h"

#define TILE_SIDE 16

/* Neighbouring threads read neighbouring elements, and also write neighbouring ones. */
static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    /* One per block, seen by all of the block's threads. */
    __shared__ float tile[TILE_SIDE][TILE_SIDE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t first_row = blockIdx.y * TILE_SIDE, first_col = blockIdx.x * TILE_SIDE;

    if (first_row + y < rows && first_col + x < cols)
        tile[y][x] = input[(first_row + y) * cols + first_col + x];

    /* Each thread now reads what another wrote. All must get here, even those with no element. */
    __syncthreads();

    if (first_row + x < rows && first_col + y < cols)
        output[(first_col + y) * rows + first_row + x] = tile[x][y];
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, TILE_SIDE), blocks_for(rows, TILE_SIDE));
    transpose<<<grid, dim3(TILE_SIDE, TILE_SIDE)>>>(output, input, rows, cols);
    return hipGetLastError();
}
