#ifndef STEPS_H
#define STEPS_H

#include <hip/hip_runtime_api.h>

#define COUNT 100

#ifdef __cplusplus
extern "C" {
#endif

/* Sets values[i], on the GPU, to table[i] + offset. */
hipError_t launch_lookup(int *values, const int *table, int offset);
/* Negates each of the values. */
hipError_t launch_negate(int *values);

#ifdef __cplusplus
}
#endif

#endif
