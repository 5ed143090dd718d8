/*
 * Asks the runtime whether the program has code for the GPU, before anything is launched.
 * ROCm 7.2 crashes in a launch that lacks code, where other versions return an error.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for RTLD_NEXT */
#endif
#include <dlfcn.h>

#include "sample.h"

#ifdef __HIP_PLATFORM_NVIDIA__
void require_code_for_device(void)
{
    /* A launch reports it. */
}
#else
/* The question must name a kernel. Any will do, since all are built for the same targets. */
static const void *some_kernel;

/* Code that hipcc generates announces each kernel to the runtime by this call, before main. */
void __hipRegisterFunction(void *module, const void *kernel, char *symbol, const char *name,
                           unsigned thread_limit, void *thread, void *block, void *block_size,
                           void *grid_size, int *wave_size)
{
    __typeof__(__hipRegisterFunction) *in_runtime = dlsym(RTLD_NEXT, __func__);
    some_kernel = kernel;
    in_runtime(module, kernel, symbol, name, thread_limit, thread, block, block_size, grid_size,
               wave_size);
}

void require_code_for_device(void)
{
    hipFuncAttributes attributes;
    if (some_kernel)
        HIP_CHECK(hipFuncGetAttributes(&attributes, some_kernel));
}
#endif
