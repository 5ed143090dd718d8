/* The HIP kernel language, mapped onto CUDA's. For NVIDIA GPUs only. */
#ifndef HIPS_NVIDIA_HIP_RUNTIME_H
#define HIPS_NVIDIA_HIP_RUNTIME_H

#include <cuda_runtime.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>

#ifdef __CUDACC__
/* In HIP a wave acts as one; CUDA wants its lanes named. */
#define HIPS_ALL_LANES 0xffffffffu
#define __shfl(...) __shfl_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(HIPS_ALL_LANES, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(HIPS_ALL_LANES, __VA_ARGS__)
#endif

#endif
