#include <hip-samples/device.h>

#include "kernel.h"

static __global__ void square_table(int *output)
{
    output[threadIdx.x] = hips_square_me(hips_lookup(threadIdx.x));
}

hipError_t set_table(const int *values)
{
    return hipMemcpyToSymbol(HIP_SYMBOL(hips_table), values, COUNT * sizeof(int));
}

hipError_t launch_square_table(int *output)
{
    square_table<<<1, COUNT>>>(output);
    return hipGetLastError();
}
