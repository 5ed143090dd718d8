/*
 * The hip-samples device archive: functions for your own kernels to call.
 *
 * Compile and link with the flags of `pkg-config hip-samples-device`, for targets among those
 * in its variable offload_arch.
 */
#ifndef HIP_SAMPLES_DEVICE_H
#define HIP_SAMPLES_DEVICE_H

#include <hip/hip_runtime.h>

/* Like every result here, the square wraps around modulo 2^32. */
__device__ int hips_square_me(int value);

/*
 * Sums and inclusive prefix sums, in thread order: x varies fastest, then y, then z.
 *
 * Every thread of the wave, or of the block, must make the call, and each gets its result.
 * A block may have any shape; its last wave may be partly filled. The block functions contain
 * barriers and may be called back to back.
 */
__device__ int hips_wave_sum(int value);
__device__ int hips_wave_scan(int value);
__device__ int hips_block_sum(int value);
__device__ int hips_block_scan(int value);

/*
 * A table in constant memory, all zero until host code in any of your HIP files sets it:
 *
 *     hipMemcpyToSymbol(HIP_SYMBOL(hips_table), values, sizeof(int) * HIPS_TABLE_SIZE);
 *
 * Each GPU has its own copy.
 */
#define HIPS_TABLE_SIZE 256
extern __constant__ int hips_table[HIPS_TABLE_SIZE];

/* Returns hips_table[index % HIPS_TABLE_SIZE]. */
__device__ int hips_lookup(unsigned index);

#endif
