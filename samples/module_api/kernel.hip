#include <hip/hip_runtime.h>

/* extern "C" keeps the name as it is written, so that the host can ask for it. */
extern "C" __global__ void scale(int *output, const int *input, int factor, size_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        output[i] = factor * input[i];
}
