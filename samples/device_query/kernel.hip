#include <hip/hip_runtime.h>

/* A ballot has one bit for each lane of the wave that votes yes. */
static __global__ void count_lanes(int *lanes)
{
    int voters = (int)__popcll(__ballot(1));
    if (threadIdx.x == 0)
        *lanes = voters;
}

extern "C" hipError_t launch_count_lanes(int *lanes, unsigned threads, size_t shared_bytes)
{
    count_lanes<<<1, threads, shared_bytes>>>(lanes);
    return hipGetLastError();
}
