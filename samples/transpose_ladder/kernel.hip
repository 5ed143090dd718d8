#include <hip/hip_runtime.h>

#include "launch.h"

/* Every kernel here moves a tile with each block, and four elements with each thread. */
#define TILE_SIDE 32
#define BLOCK_ROWS 8

/* Neighbouring lanes write a whole row apart, so each uses four bytes of a cache line. */
static __global__ void naive(float *output, const float *input, size_t rows, size_t cols)
{
    size_t first_row = blockIdx.y * TILE_SIDE + threadIdx.y;
    size_t col = blockIdx.x * TILE_SIDE + threadIdx.x;
    for (unsigned step = 0; step < TILE_SIDE; step += BLOCK_ROWS)
        if (first_row + step < rows && col < cols)
            output[col * rows + first_row + step] = input[(first_row + step) * cols + col];
}

/* Turns the corner in shared memory, whose rows lie `pitch` floats apart. */
static __device__ void through_tile(float *tile, unsigned pitch, float *output, const float *input,
                                    size_t rows, size_t cols)
{
    size_t first_row = blockIdx.y * TILE_SIDE, first_col = blockIdx.x * TILE_SIDE;
    unsigned x = threadIdx.x;
    for (unsigned step = 0, y = threadIdx.y; step < TILE_SIDE; step += BLOCK_ROWS, y += BLOCK_ROWS)
        if (first_row + y < rows && first_col + x < cols)
            tile[y * pitch + x] = input[(first_row + y) * cols + first_col + x];
    __syncthreads();
    for (unsigned step = 0, y = threadIdx.y; step < TILE_SIDE; step += BLOCK_ROWS, y += BLOCK_ROWS)
        if (first_row + x < rows && first_col + y < cols)
            output[(first_col + y) * rows + first_row + x] = tile[x * pitch + y];
}

/* Global memory is now used in order. But a column of the tile lies in one of 32 banks. */
static __global__ void tiled(float *output, const float *input, size_t rows, size_t cols)
{
    __shared__ float tile[TILE_SIDE * TILE_SIDE];
    through_tile(tile, TILE_SIDE, output, input, rows, cols);
}

/* One unused float in each row moves the next row on by a bank. */
static __global__ void padded(float *output, const float *input, size_t rows, size_t cols)
{
    __shared__ float tile[TILE_SIDE * (TILE_SIDE + 1)];
    through_tile(tile, TILE_SIDE + 1, output, input, rows, cols);
}

typedef void kernel(float *output, const float *input, size_t rows, size_t cols);

static hipError_t launch(kernel *rung, float *output, const float *input, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, TILE_SIDE), blocks_for(rows, TILE_SIDE));
    rung<<<grid, dim3(TILE_SIDE, BLOCK_ROWS)>>>(output, input, rows, cols);
    return hipGetLastError();
}

extern "C" hipError_t launch_naive(float *output, const float *input, size_t rows, size_t cols)
{
    return launch(naive, output, input, rows, cols);
}

extern "C" hipError_t launch_tiled(float *output, const float *input, size_t rows, size_t cols)
{
    return launch(tiled, output, input, rows, cols);
}

extern "C" hipError_t launch_padded(float *output, const float *input, size_t rows, size_t cols)
{
    return launch(padded, output, input, rows, cols);
}
