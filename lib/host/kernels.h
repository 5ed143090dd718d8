/* SPDX-License-Identifier: MIT */
/* The launchers. Their arguments have been checked, and no job is empty. */
#ifndef HIPS_KERNELS_H
#define HIPS_KERNELS_H

#include <hip/hip_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

hipError_t hipsi_launch_copy(void *dst, const void *src, size_t bytes, hipStream_t stream);
hipError_t hipsi_launch_square(int *dst, const int *src, size_t count, hipStream_t stream);
hipError_t hipsi_launch_transpose(void *dst, const void *src, size_t rows, size_t cols,
                                  size_t element_size, size_t batch, hipStream_t stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
