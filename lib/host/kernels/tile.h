/* SPDX-License-Identifier: MIT */
/*
 * What the tiled kernels have in common. A block copies a tile into shared memory as it lies in
 * the source, in aligned vectors. After a barrier it gathers aligned vectors of the destination,
 * element by element. docs/transpose.md draws the layout.
 */
#ifndef HIPS_KERNELS_TILE_H
#define HIPS_KERNELS_TILE_H

#include "vector.h"

extern __shared__ vector shared_vectors[];

/* A block's tile, cut off at the edges of the job. */
struct tile {
    uint32_t row, col, matrix; /* where it is in the job */
    uint32_t halo;             /* the rows above `row` that it holds */
    uint32_t rows, cols;       /* what it holds, counting the halo and the rows of each matrix */
    uint32_t start;            /* the shared address of its first element, aligned as in src */
};

/* Left alone, nvcc works a value out again at each use, to save a register. */
DEVICE uint32_t computed_once(uint32_t value)
{
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(value));
#endif
    return value;
}

DEVICE const char *computed_once(const char *address)
{
#ifdef __CUDA_ARCH__
    asm volatile("" : "+l"(address));
#endif
    return address;
}

template <typename T> DEVICE const char *tile_source(const tile_plan &plan, tile t)
{
    const matrices src = plan.tiling.src;

    return src.start + t.matrix * src.stride + (t.row - t.halo) * src.pitch + t.col * sizeof(T);
}

template <typename T> DEVICE char *tile_destination(const tile_plan &plan, tile t)
{
    const matrices dst = plan.tiling.dst;

    return dst.start + t.matrix * dst.stride + t.col * dst.pitch + t.row * sizeof(T);
}

/* Completes a tile whose rows are known, to lie in shared memory from `base` on. */
template <typename T>
DEVICE tile place_tile(const tile_plan &plan, tile t, uint32_t across, uint32_t base)
{
    t.rows = computed_once(t.rows);
    t.col = across * plan.tiling.tile.cols;
    t.cols = computed_once(least(plan.tiling.job.cols - t.col, plan.tiling.tile.cols));
    t.start = computed_once(base + misalignment(tile_source<T>(plan, t), VECTOR_BYTES - 1));
    return t;
}

/* How many elements before `output` its segment starts. */
template <typename T> DEVICE int segment_shift(const tile_plan &plan, const char *output)
{
    return (int)(misalignment(output, plan.alignment_mask) / sizeof(T));
}

/* Shared memory. Addresses are linear in row and column until they are spread. */

template <typename T> DEVICE T &shared_at(uint32_t spread_address)
{
    return *(T *)((char *)shared_vectors + spread_address);
}

template <typename T, bool PADDED = false>
DEVICE T &shared_element(const tile_plan &plan, uint32_t address)
{
    return shared_at<T>(spread(plan.swizzle, PADDED, address));
}

template <typename T, bool PADDED>
DEVICE void put_vector(const tile_plan &plan, uint32_t address, vector v)
{
    const uint32_t first_word = spread(plan.swizzle, PADDED, address);

    if (SWIZZLE_GRANULE(sizeof(T)) < VECTOR_BYTES) {
        if (first_word & 4)
            v = {{v.at[1], v.at[0], v.at[3], v.at[2]}};
        if (first_word & 8)
            v = {{v.at[2], v.at[3], v.at[0], v.at[1]}};
    }
    shared_at<vector>(first_word & WHOLE_VECTORS) = v;
}

/* Loading */

/* How much further on the source of a shared byte is than it would be if rows had no gaps. */
DEVICE size_t gaps_before(const tile_plan &plan, tile t, uint32_t address)
{
    return quotient(address - t.start, plan.pitch) * plan.row_gap;
}

/* The first and last vector may reach outside the buffer, so they come an element a thread. */
template <typename T, bool PADDED, bool BESIDE_WRITERS>
DEVICE void load_ends(const tile_plan &plan, tile t, uint32_t first, uint32_t last, uint32_t end)
{
    const bool is_head = threadIdx.x < PER_VECTOR<T>;
    const uint32_t from = is_head ? t.start : most(first, last);
    const uint32_t to = is_head ? least(first, end) : end;
    const uint32_t address = from + threadIdx.x % PER_VECTOR<T> * sizeof(T);

    if (address < to) {
        const T *source = (const T *)(tile_source<T>(plan, t) + (address - t.start) +
                                      gaps_before(plan, t, address));

        shared_element<T, PADDED>(plan, address) =
            BESIDE_WRITERS ? load_beside_writers(source) : *source;
    }
}

template <typename T, int LOADS, bool PADDED = false, bool BESIDE_WRITERS = false>
DEVICE void load_tile(const tile_plan &plan, tile t)
{
    const uint32_t end = t.start + (t.rows - 1) * plan.pitch.value + t.cols * sizeof(T);
    const uint32_t first = (t.start + VECTOR_BYTES - 1) & WHOLE_VECTORS;
    const uint32_t last = computed_once(end & WHOLE_VECTORS);
    const uint32_t mine = computed_once(first + threadIdx.x * VECTOR_BYTES);
    const uint32_t step = plan.threads * VECTOR_BYTES;
    const char *const source = computed_once(tile_source<T>(plan, t) + (mine - t.start));
    vector loaded[LOADS];

    /* Every load is under way before the first result is needed. */
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        if (mine + i * step >= last)
            break;
        /* A vector belongs to the row in which it ends. */
        const char *address =
            source + i * step + gaps_before(plan, t, mine + i * step + VECTOR_BYTES - 1);
        loaded[i] = BESIDE_WRITERS ? load_beside_writers((const vector *)address)
                                   : load_tile_vector<T>(address);
    }
    if (sizeof(T) < VECTOR_BYTES && threadIdx.x < 2 * PER_VECTOR<T>)
        load_ends<T, PADDED, BESIDE_WRITERS>(plan, t, first, last, end);
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        if (mine + i * step >= last)
            break;
        put_vector<T, PADDED>(plan, mine + i * step, loaded[i]);
    }
}

#endif
