#ifndef KERNEL_H
#define KERNEL_H

#include <hip/hip_runtime_api.h>

#define COUNT 100

#ifdef __cplusplus
extern "C" {
#endif

/* Copies COUNT values into the device archive's __constant__ table. */
hipError_t set_table(const int *values);
/* Writes the squares of those values to output, on the GPU. */
hipError_t launch_square_table(int *output);

#ifdef __cplusplus
}
#endif

#endif
