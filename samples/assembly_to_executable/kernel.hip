#include <hip/hip_runtime.h>

/* This says exclusive or. What runs is an and, because edit.sed changes the assembly. */
extern "C" __global__ void combine(int *output, const int *a, const int *b, size_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        output[i] = a[i] ^ b[i];
}
