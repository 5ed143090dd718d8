/* SPDX-License-Identifier: MIT */
#ifndef HIPS_STATUS_H
#define HIPS_STATUS_H

#include <hip-samples/hip-samples.h>
#include <hip/hip_runtime_api.h>

#pragma GCC visibility push(hidden)

/* The status that stands for the result of a kernel launch. */
hips_status hipsi_launch_status(hipError_t error);

#pragma GCC visibility pop

#endif
