#include <hip/hip_runtime.h>

#include "steps.h"

static __global__ void negate(int *values)
{
    values[threadIdx.x] = -values[threadIdx.x];
}

hipError_t launch_negate(int *values)
{
    negate<<<1, COUNT>>>(values);
    return hipGetLastError();
}
