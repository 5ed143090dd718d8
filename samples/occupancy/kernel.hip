#include <hip/hip_runtime.h>

/* Works with any size of block. */
static __global__ void square(int *output, const int *input, size_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        output[i] = input[i] * input[i];
}

/* To the host, a kernel's name is a handle. With it, C can ask about the kernel and launch it. */
extern "C" const void *square_kernel(void)
{
    return (const void *)square;
}
