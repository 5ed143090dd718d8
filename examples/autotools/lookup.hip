#include <hip-samples/device.h>

#include "offset.h"
#include "steps.h"

static __global__ void lookup(int *values)
{
    values[threadIdx.x] = add_offset(hips_lookup(threadIdx.x));
}

hipError_t launch_lookup(int *values, const int *table, int offset)
{
    hipError_t error = hipMemcpyToSymbol(HIP_SYMBOL(hips_table), table, COUNT * sizeof(int));
    if (error == hipSuccess)
        error = hipMemcpyToSymbol(HIP_SYMBOL(current_offset), &offset, sizeof offset);
    if (error != hipSuccess)
        return error;
    lookup<<<1, COUNT>>>(values);
    return hipGetLastError();
}
