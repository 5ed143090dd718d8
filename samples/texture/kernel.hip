#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIDE 16

static __device__ float fetch(hipTextureObject_t image, float x, float y)
{
#if __HIP_NO_IMAGE_SUPPORT
    /* For GPUs with no texture units, tex2D does not compile. The host never launches on those. */
    (void)image, (void)x, (void)y;
    return 0;
#else
    return tex2D<float>(image, x, y);
#endif
}

/* Texel (0, 0) has its centre at (0.5, 0.5), so whole coordinates lie where four texels meet. */
static __global__ void read_corners(float *output, hipTextureObject_t image, size_t rows,
                                    size_t cols)
{
    unsigned col = blockIdx.x * BLOCK_SIDE + threadIdx.x;
    unsigned row = blockIdx.y * BLOCK_SIDE + threadIdx.y;
    if (row < rows && col < cols)
        output[row * cols + col] = fetch(image, (float)col, (float)row);
}

extern "C" hipError_t launch_read_corners(float *output, hipTextureObject_t image, size_t rows,
                                          size_t cols)
{
    dim3 grid(blocks_for(cols, BLOCK_SIDE), blocks_for(rows, BLOCK_SIDE));
    read_corners<<<grid, dim3(BLOCK_SIDE, BLOCK_SIDE)>>>(output, image, rows, cols);
    return hipGetLastError();
}
