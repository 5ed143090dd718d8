/* SPDX-License-Identifier: MIT */
/* The launchers. Each returns the result of its own launch, never an older error. */
#ifndef HIPS_KERNELS_H
#define HIPS_KERNELS_H

#include <hip/hip_runtime_api.h>

#include "plan.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

hipError_t hipsi_launch_array(const struct array_plan *plan, bool square,
                              const struct launch_size *size, hipStream_t stream);
hipError_t hipsi_launch_direct(const struct tiling *tiling, size_t element_size, bool patches,
                               const struct launch_size *size, hipStream_t stream);
hipError_t hipsi_launch_tiled(const struct tile_plan *plan, size_t element_size,
                              const struct launch_size *size, hipStream_t stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
