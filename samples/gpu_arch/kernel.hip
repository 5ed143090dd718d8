#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256

/* This file is compiled once for the host and once for each target, each time with other macros. */
#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx1030__)
#define METHOD "v_dot4_i32_i8"
static __device__ int dot_of_bytes(int a, int b)
{
    return __builtin_amdgcn_sdot4(a, b, 0, false);
}
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
#define METHOD "dp4a"
static __device__ int dot_of_bytes(int a, int b)
{
    return __dp4a(a, b, 0);
}
#else
#define METHOD "plain C"
static __device__ int dot_of_bytes(int a, int b)
{
    int sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (signed char)(a >> shift) * (signed char)(b >> shift);
    return sum;
}
#endif

static __global__ void dot(int *output, const int *a, const int *b, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        output[i] = dot_of_bytes(a[i], b[i]);
}

/* Only a kernel can tell which version the runtime chose. To the host's pass, METHOD is plain C. */
static __global__ void name_method(char *name)
{
    const char method[] = METHOD;
    for (size_t i = 0; i < sizeof(method); i++)
        name[i] = method[i];
}

extern "C" hipError_t launch_dot(int *output, const int *a, const int *b, size_t count)
{
    dot<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(output, a, b, count);
    return hipGetLastError();
}

extern "C" hipError_t launch_name_method(char *name)
{
    name_method<<<1, 1>>>(name);
    return hipGetLastError();
}
