#ifndef OFFSET_H
#define OFFSET_H

#include <hip/hip_runtime.h>

extern __constant__ int current_offset;
__device__ int add_offset(int value);

#endif
