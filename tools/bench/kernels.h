#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Matrices of rows x cols at src, and their transposes at dst. Pitches are in bytes. */
struct operands {
    char *dst;
    const char *src;
    size_t dst_pitch, src_pitch;
    size_t batch, rows, cols, element_size;
};

hipError_t launch_fill(void *buffer, size_t bytes, hipStream_t stream);
/* Adds the number of wrong elements to *errors. */
hipError_t launch_check(struct operands operands, bool squared, unsigned long long *errors,
                        hipStream_t stream);
/* Copies whole 16-byte vectors, so it may run on by up to 15 bytes. */
hipError_t launch_copy(void *dst, const void *src, size_t bytes, hipStream_t stream);
hipError_t launch_cookbook(struct operands operands, hipStream_t stream);
hipError_t launch_empty(hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
