/* Counting and naming GPUs. */
#ifndef DEVICE_H
#define DEVICE_H

#include <hip/hip_runtime_api.h>

#define TARGET_SIZE 64

/* Writes the GPU's target, such as gfx90a:sramecc+:xnack- or sm_90. */
void device_target(const hipDeviceProp_t *device, char target[TARGET_SIZE]);

/* Calls hipGetDeviceCount. If the runtime aborts as it starts, `on_abort` handles the signal. */
hipError_t guarded_device_count(int *count, void (*on_abort)(int));

/* Stops with a usage error if `index` is past the last of `count` GPUs. */
void require_device(int index, int count);

#endif
