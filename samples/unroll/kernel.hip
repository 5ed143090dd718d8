#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 64
/* Long enough that the compiler would not unroll it all unasked. */
#define STRIP_ROWS 64

/* Each thread moves a strip of one column. */
static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    size_t col = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    size_t first_row = blockIdx.y * STRIP_ROWS;
    if (col >= cols)
        return;

        /* The bound is a constant, so the loop can become STRIP_ROWS copies of its body. */
#pragma unroll
    for (unsigned step = 0; step < STRIP_ROWS; step++) {
        size_t row = first_row + step;
        if (row < rows)
            output[col * rows + row] = input[row * cols + col];
    }
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, BLOCK_SIZE), blocks_for(rows, STRIP_ROWS));
    transpose<<<grid, BLOCK_SIZE>>>(output, input, rows, cols);
    return hipGetLastError();
}
