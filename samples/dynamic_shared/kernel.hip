#include <hip/hip_runtime.h>

#include "launch.h"

static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    /* An extern array of no stated size gets the bytes that the launch asked for. */
    extern __shared__ float tile[];
    unsigned side = blockDim.x, x = threadIdx.x, y = threadIdx.y;
    size_t first_row = blockIdx.y * side, first_col = blockIdx.x * side;

    if (first_row + y < rows && first_col + x < cols)
        tile[y * side + x] = input[(first_row + y) * cols + first_col + x];
    __syncthreads();
    if (first_row + x < rows && first_col + y < cols)
        output[(first_col + y) * rows + first_row + x] = tile[x * side + y];
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                                       unsigned tile_side)
{
    dim3 grid(blocks_for(cols, tile_side), blocks_for(rows, tile_side));
    dim3 block(tile_side, tile_side);
    size_t shared_bytes = sizeof(float) * tile_side * tile_side;
    transpose<<<grid, block, shared_bytes>>>(output, input, rows, cols);
    return hipGetLastError();
}
