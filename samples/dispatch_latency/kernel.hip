#include <hip/hip_runtime.h>

/* As little as a kernel can do and still prove that it ran. */
static __global__ void tick(int *ticks)
{
    ++*ticks;
}

extern "C" hipError_t launch_tick(int *ticks)
{
    tick<<<1, 1>>>(ticks);
    return hipGetLastError();
}
