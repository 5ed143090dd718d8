/* HIP's cooperative groups have CUDA's names. For NVIDIA GPUs only. */
#ifndef HIPS_NVIDIA_HIP_COOPERATIVE_GROUPS_H
#define HIPS_NVIDIA_HIP_COOPERATIVE_GROUPS_H

#include <cooperative_groups.h>

#endif
