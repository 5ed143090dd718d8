#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIDE 16

/* The letters are constraints: "v" is an AMD vector register, "f" a PTX float register. */
static __device__ float move_through_register(float source)
{
    float destination;
#ifdef __HIP_PLATFORM_NVIDIA__
    asm volatile("mov.f32 %0, %1;" : "=f"(destination) : "f"(source));
#else
    asm volatile("v_mov_b32 %0, %1" : "=v"(destination) : "v"(source));
#endif
    return destination;
}

static __global__ void transpose(float *output, const float *input, size_t rows, size_t cols)
{
    size_t col = blockIdx.x * BLOCK_SIDE + threadIdx.x;
    size_t row = blockIdx.y * BLOCK_SIDE + threadIdx.y;
    if (row < rows && col < cols)
        output[col * rows + row] = move_through_register(input[row * cols + col]);
}

extern "C" hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, BLOCK_SIDE), blocks_for(rows, BLOCK_SIDE));
    transpose<<<grid, dim3(BLOCK_SIDE, BLOCK_SIDE)>>>(output, input, rows, cols);
    return hipGetLastError();
}
