/* SPDX-License-Identifier: MIT */
/*
 * The tiled kernels for tiles of whole columns, whose output is a single run. A vector may go on
 * into the next column or matrix. Working out where costs more than the gather does, so each
 * thread takes only vectors with the same pattern, and works that out once.
 */
#ifndef HIPS_KERNELS_RUN_H
#define HIPS_KERNELS_RUN_H

#include "tile.h"

template <typename T> DEVICE tile locate_run(const tile_plan &plan)
{
    const extent size = plan.tiling.tile;
    tile t = {};

    t.matrix = blockIdx.z * size.batch;
    t.rows = least(plan.tiling.job.batch - t.matrix, size.batch) * size.rows;
    return place_tile<T>(plan, t, blockIdx.x, 0);
}

/* Where in the run this thread's first vector starts. */
template <typename T> DEVICE uint32_t first_index(const tile_plan &plan, const char *output)
{
    const int index = (int)threadIdx.x * PER_VECTOR<T> - segment_shift<T>(plan, output);

    return index < 0 ? index + plan.run.threads * PER_VECTOR<T> : index;
}

template <typename T> DEVICE void store_run(const tile_plan &plan, tile t)
{
    char *const output = tile_destination<T>(plan, t);
    uint32_t index = first_index<T>(plan, output);
    const uint32_t phase = modulo(index, plan.run.period);
    uint32_t pattern[PER_VECTOR<T>];

#pragma unroll
    for (int k = 0; k < PER_VECTOR<T>; k++)
        pattern[k] = computed_once(run_offset(&plan, phase + k));

#pragma unroll 1
    for (; index + PER_VECTOR<T> <= t.rows * t.cols; index += plan.run.threads * PER_VECTOR<T>) {
        if (plan.run.seam.value < modulo(index, plan.run.seam) + PER_VECTOR<T>)
            continue;

        const uint32_t address = t.start + run_offset(&plan, index) - pattern[0];
        pack<T, PER_VECTOR<T>> elements;
#pragma unroll
        for (int k = 0; k < PER_VECTOR<T>; k++)
            elements.at[k] = shared_element<T>(plan, address + pattern[k]);
        store_pack(output + index * (uint32_t)sizeof(T), elements);
    }
}

/*
 * The same for bytes, where the swizzle too would cost more than the gather. Here it is constant
 * along a row, so a thread's next vector lies in the same rows, one strip of columns further on.
 * A column must be no shorter than a vector.
 */
DEVICE void store_strips(const tile_plan &plan, tile t)
{
    char *output = tile_destination<uint8_t>(plan, t);
    const uint32_t index = first_index<uint8_t>(plan, output);
    const uint32_t row = modulo(index, plan.run.column), col = quotient(index, plan.run.column);
    const uint32_t rows_left = t.rows - row;
    const uint32_t in_column = t.start + row * plan.pitch.value + col;
    const uint32_t in_next = in_column + plan.run.column_jump;
    uint32_t addresses[VECTOR_BYTES];

#pragma unroll
    for (uint32_t k = 0; k < VECTOR_BYTES; k++) {
        const uint32_t address = (k < rows_left ? in_column : in_next) + k * plan.pitch.value;

        addresses[k] = computed_once(spread(plan.swizzle, true, address));
    }

    const uint32_t last_col =
        threadIdx.x < plan.run.threads ? col + (rows_left < VECTOR_BYTES) : t.cols;
    output += index;
#pragma unroll 1
    for (uint32_t strip = 0; strip < t.cols; strip += plan.run.strip_cols) {
        if (last_col + strip < t.cols) {
            const uint8_t *shared = &shared_at<uint8_t>(strip);
            pack<uint8_t, VECTOR_BYTES> elements;
#pragma unroll
            for (int k = 0; k < VECTOR_BYTES; k++)
                elements.at[k] = shared[addresses[k]];
            store_pack(output + strip * t.rows, elements);
        }
    }
}

/* Stores what is left, an element a thread: the vectors that a seam or an end of the run cuts. */
template <typename T, bool PADDED> DEVICE void store_seams(const tile_plan &plan, tile t)
{
    char *const output = tile_destination<T>(plan, t);
    const uint32_t length = t.rows * t.cols, spacing = plan.run.seam.value;

#pragma unroll 1
    for (uint32_t seam = threadIdx.x / PER_VECTOR<T> * spacing; seam < length + spacing;
         seam += plan.threads / PER_VECTOR<T> * spacing) {
        const uint32_t edge = least(seam, length);
        const uint32_t cut = (edge + segment_shift<T>(plan, output)) % PER_VECTOR<T>;
        const uint32_t index = edge - cut + threadIdx.x % PER_VECTOR<T>;

        if (cut != 0 && index < length)
            ((T *)output)[index] =
                shared_element<T, PADDED>(plan, t.start + run_offset(&plan, index));
    }
}

template <typename T>
static __global__ void LEAN_BLOCKS_OF(MAX_THREADS) transpose_run(const tile_plan plan)
{
    const tile t = locate_run<T>(plan);

    load_tile<T, MAX_LOADS(sizeof(T))>(plan, t);
    __syncthreads();
    if (threadIdx.x < plan.run.threads)
        store_run<T>(plan, t);
    if (sizeof(T) < VECTOR_BYTES && plan.ragged)
        store_seams<T, false>(plan, t);
}

/* Its blocks are as tall as a column. On NVIDIA, the bound leaves room for three of 512 threads. */
static __global__ void LEAN_BLOCKS_OF(768) transpose_strips(const tile_plan plan)
{
    const tile t = locate_run<uint8_t>(plan);

    load_tile<uint8_t, STRIP_LOADS, true>(plan, t);
    __syncthreads();
    store_strips(plan, t);
    if (plan.ragged)
        store_seams<uint8_t, true>(plan, t);
}

#endif
