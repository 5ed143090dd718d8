#include <hip/hip_runtime.h>

#include "launch.h"

#define TILE_COLS 8

/* A block is one wave, and holds a tile in its registers: one element per lane, row by row. */
static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    unsigned lane = threadIdx.x, tile_rows = warpSize / TILE_COLS;
    size_t first_row = blockIdx.y * tile_rows, first_col = blockIdx.x * TILE_COLS;

    size_t row = first_row + lane / TILE_COLS, col = first_col + lane % TILE_COLS;
    float mine = row < rows && col < cols ? input[row * cols + col] : 0;

    /* For writing, the lanes go through the tile column by column. */
    unsigned tile_row = lane % tile_rows, tile_col = lane / tile_rows;
    /* Outside any `if`: a lane that skipped the shuffle could not be read from. */
    float theirs = __shfl(mine, (int)(tile_row * TILE_COLS + tile_col));

    row = first_row + tile_row;
    col = first_col + tile_col;
    if (row < rows && col < cols)
        output[col * rows + row] = theirs;
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                                       unsigned wave_size)
{
    dim3 grid(blocks_for(cols, TILE_COLS), blocks_for(rows, wave_size / TILE_COLS));
    transpose<<<grid, wave_size>>>(output, input, rows, cols);
    return hipGetLastError();
}
