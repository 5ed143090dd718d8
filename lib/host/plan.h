/* SPDX-License-Identifier: MIT */
/* What the host works out for a launch, and the arithmetic that it shares with the kernels. */
#ifndef HIPS_PLAN_H
#define HIPS_PLAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hardware.h"

#if defined(__HIP__) || defined(__CUDACC__)
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

/* Rounds an address down to a vector. */
#define WHOLE_VECTORS (~(uint32_t)(VECTOR_BYTES - 1))

/* A batch of row-major matrices in memory. */
struct matrices {
    char *start;
    size_t pitch;  /* bytes from one row to the next */
    size_t stride; /* bytes from one matrix to the next; 0 in a batch of one */
};

/* Rows and columns are always the source's: a column is stored as a row of the destination. */
struct extent {
    uint32_t rows, cols, batch;
};

/* What every transposing kernel needs to find its part of the job. */
struct tiling {
    struct matrices dst, src;
    struct extent job, tile; /* one tile a block */
};

struct launch_size {
    uint32_t blocks[3], threads[3], shared_bytes;
};

/* Divides by multiplying. Exact for values of 2 and up, while dividend * value < 2^32. */
struct divisor {
    uint32_t value, reciprocal;
};

HOST_AND_DEVICE uint32_t multiply_high(uint32_t a, uint32_t b)
{
#ifdef __CUDA_ARCH__
    return __umulhi(a, b);
#else
    return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

HOST_AND_DEVICE uint32_t quotient(uint32_t dividend, struct divisor divisor)
{
    return multiply_high(dividend, divisor.reciprocal);
}

HOST_AND_DEVICE uint32_t modulo(uint32_t dividend, struct divisor divisor)
{
    return dividend - quotient(dividend, divisor) * divisor.value;
}

/*
 * Spreads a tile over the banks of shared memory, so that a walk down a column meets different
 * ones. Every so many bytes a counter, the turn, goes up by one granule. Its masked bits are
 * flipped in the address. The strips kernel flips only the words of a vector, and adds the rest of
 * the turn as padding.
 */
struct swizzle {
    uint32_t scale, mask;
};

/* What moves as one. Small elements take many gathers, and need the finer spread. */
#define SWIZZLE_GRANULE(element_size) ((element_size) <= 2 ? BANK_BYTES : VECTOR_BYTES)

HOST_AND_DEVICE uint32_t spread(struct swizzle swizzle, bool padded, uint32_t address)
{
    uint32_t turn = multiply_high(address, swizzle.scale);

    return (padded ? address + (turn & WHOLE_VECTORS) : address) ^ (turn & swizzle.mask);
}

enum tile_kernel {
    COLUMNS_KERNEL, /* any tile */
    RUN_KERNEL,     /* whole columns or whole matrices, for a packed destination */
    STRIPS_KERNEL   /* whole columns of bytes from one matrix, for a packed destination */
};

/* For the run and strips kernels. */
struct run {
    struct divisor column, matrix;     /* in elements */
    uint32_t column_jump, matrix_jump; /* what the end of each adds to a shared address */
    struct divisor period;             /* vectors this many elements apart gather alike... */
    struct divisor seam;               /* ...unless they cross a multiple of this */
    uint32_t threads;                  /* between them, these store a whole number of periods */
    uint32_t strip_cols;               /* the columns that this comes to, in the strips kernel */
};

/* For the tiled kernels. A segment is a stretch of output that one tile writes. */
struct tile_plan {
    struct tiling tiling;
    size_t row_gap;          /* how much longer the source's pitch is than `pitch` */
    struct divisor pitch;    /* in shared memory; equal to the source's modulo VECTOR_BYTES */
    uint32_t threads;        /* for one tile */
    uint32_t shared_bytes;   /* for one tile */
    uint32_t halo;           /* the rows above a tile that its segments may reach */
    uint32_t alignment_mask; /* segments are moved back to a multiple of this + 1 bytes */
    struct swizzle swizzle;
    struct divisor segment; /* in vectors, for the columns kernel */
    bool walk_across;       /* consecutive blocks take tiles side by side */
    bool paired;            /* in place: a block swaps a tile with its mirror image */
    bool ragged;            /* some column starts or ends inside a vector */
    enum tile_kernel kernel;
    struct run run;
};

/* How far into a tile's shared memory the element at `index` of its run lies. */
HOST_AND_DEVICE uint32_t run_offset(const struct tile_plan *plan, uint32_t index)
{
    return index * plan->pitch.value + quotient(index, plan->run.column) * plan->run.column_jump +
           quotient(index, plan->run.matrix) * plan->run.matrix_jump;
}

/* How many vectors a thread of a tiled kernel can load. Small elements take more set-up. */
#define MAX_LOADS(element_size) ((element_size) <= 2 ? 6 : 4)
#define STRIP_LOADS 5

/* The patch of elements that a thread of the direct kernel turns, if alignment allows. */
#define PATCH_ROWS(element_size) ((element_size) == 1 ? 8 : VECTOR_BYTES / (element_size))
#define PATCH_COLS(element_size) ((element_size) <= 4 ? 4 : VECTOR_BYTES / (element_size))

/* For copy and square: a body of aligned destination vectors, and the bytes around it. */
struct array_plan {
    char *dst;
    const char *src;
    uint32_t bytes, head_bytes, vectors;
};

enum {
    MAX_THREADS = 640, /* for the tiled kernels */
    ARRAY_THREADS = 512,
    DIRECT_THREADS = 256
};

#endif
