#include <hip/hip_runtime.h>

#include "launch.h"

#define TILE_SIDE 16
#define TILE_ELEMENTS (TILE_SIDE * TILE_SIDE)

static __device__ void transpose_tile(float *tile, float *output, const float *input, size_t rows,
                                      size_t cols)
{
    size_t first_row = blockIdx.y * TILE_SIDE, first_col = blockIdx.x * TILE_SIDE;
    unsigned x = threadIdx.x, y = threadIdx.y;

    if (first_row + y < rows && first_col + x < cols)
        tile[y * TILE_SIDE + x] = input[(first_row + y) * cols + first_col + x];
    __syncthreads();
    if (first_row + x < rows && first_col + y < cols)
        output[(first_col + y) * rows + first_row + x] = tile[x * TILE_SIDE + y];
}

static __global__ void transpose_static(float *output, const float *input, size_t rows, size_t cols)
{
    __shared__ float static_tile[TILE_ELEMENTS];
    transpose_tile(static_tile, output, input, rows, cols);
}

static __global__ void transpose_dynamic(float *output, const float *input, size_t rows,
                                         size_t cols)
{
    extern __shared__ float dynamic_tile[];
    transpose_tile(dynamic_tile, output, input, rows, cols);
}

/* The stream is the fourth launch parameter, after the bytes of dynamic shared memory. */
extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                                       bool dynamic, hipStream_t stream)
{
    dim3 grid(blocks_for(cols, TILE_SIDE), blocks_for(rows, TILE_SIDE));
    dim3 block(TILE_SIDE, TILE_SIDE);
    size_t tile_bytes = sizeof(float[TILE_ELEMENTS]);
    if (dynamic)
        transpose_dynamic<<<grid, block, tile_bytes, stream>>>(output, input, rows, cols);
    else
        transpose_static<<<grid, block, 0, stream>>>(output, input, rows, cols);
    return hipGetLastError();
}
