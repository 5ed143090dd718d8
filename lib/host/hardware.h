/* SPDX-License-Identifier: MIT */
/* What the plans assume of the GPU. docs/transpose.md gives the source of each figure. */
#ifndef HIPS_HARDWARE_H
#define HIPS_HARDWARE_H

enum {
    /* The widest access that one thread can make to global or shared memory. */
    VECTOR_BYTES = 16,
    CACHE_LINE_BYTES = 128,
    /* Shared memory serves one word from each bank at a time. */
    BANKS = 32,
    BANK_BYTES = 4,
    BANK_ROW_BYTES = BANKS * BANK_BYTES,

#ifdef __HIP_PLATFORM_NVIDIA__
    WAVE_THREADS = 32,
    /* The least that the L2 cache writes to memory without having to merge. */
    SECTOR_BYTES = 32,
    /* The most that a block gets without asking the driver. */
    MAX_SHARED_BYTES = 48 * 1024,
#else
    /* RDNA runs a block of this size as two waves of 32. */
    WAVE_THREADS = 64,
    SECTOR_BYTES = 64,
    /* Four blocks then fit the 64 KiB of a compute unit. */
    MAX_SHARED_BYTES = 16 * 1024,
#endif

    /* Launch limits, the stricter of the two platforms' in each case. */
    MAX_THREADS_Z = 64,
    MAX_BLOCKS_X = (1 << 22) - 1, /* AMD counts a grid's threads in 32 bits */
    MAX_BLOCKS_YZ = 65535
};

#endif
