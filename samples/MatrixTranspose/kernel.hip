#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIDE 4

static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    size_t col = blockIdx.x * BLOCK_SIDE + threadIdx.x;
    size_t row = blockIdx.y * BLOCK_SIDE + threadIdx.y;

    /* The grid is made of whole blocks, so it can reach past the matrix. */
    if (row < rows && col < cols)
        output[col * rows + row] = input[row * cols + col];
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, BLOCK_SIDE), blocks_for(rows, BLOCK_SIDE));
    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    transpose<<<grid, block>>>(output, input, rows, cols);
    return hipGetLastError();
}
