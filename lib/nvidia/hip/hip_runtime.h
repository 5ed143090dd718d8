/* The HIP kernel language, mapped onto CUDA's. For NVIDIA GPUs only. */
#ifndef HIPS_NVIDIA_HIP_RUNTIME_H
#define HIPS_NVIDIA_HIP_RUNTIME_H

#include <cuda_runtime.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>

#ifdef __CUDACC__
/* This declares overloads of __shfl, so it cannot come after the macros. */
#include <cuda_fp16.h>

/* In HIP a wave acts as one; CUDA wants its lanes named. */
#define HIPS_ALL_LANES 0xffffffffu
#define __ballot(vote) __ballot_sync(HIPS_ALL_LANES, vote)
#define __shfl(...) __shfl_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(HIPS_ALL_LANES, __VA_ARGS__)

static __device__ inline unsigned __bitextract_u32(unsigned word, unsigned offset, unsigned width)
{
    unsigned field;
    asm("bfe.u32 %0, %1, %2, %3;" : "=r"(field) : "r"(word), "r"(offset & 31), "r"(width & 31));
    return field;
}
#endif

#endif
