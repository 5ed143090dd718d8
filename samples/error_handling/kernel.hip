#include <hip/hip_runtime.h>

static __global__ void report_block_size(int *size)
{
    if (threadIdx.x == 0)
        *size = (int)blockDim.x;
}

/* Unlike the other samples' launchers, this one leaves it to the caller to ask what happened. */
extern "C" void launch_unchecked(int *size, unsigned threads)
{
    report_block_size<<<1, threads>>>(size);
}
