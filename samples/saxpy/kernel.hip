#include <hip/hip_runtime.h>

#define BLOCK_SIZE 256

/* Each thread strides through the vectors by the size of the grid, so any grid covers any count. */
static __global__ void saxpy(float a, const float *x, float *y, size_t count)
{
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = first; i < count; i += stride)
        y[i] = a * x[i] + y[i];
}

extern "C" hipError_t launch_saxpy(float a, const float *x, float *y, size_t count, unsigned blocks)
{
    saxpy<<<blocks, BLOCK_SIZE>>>(a, x, y, count);
    return hipGetLastError();
}
