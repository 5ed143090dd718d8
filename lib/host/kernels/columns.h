/* SPDX-License-Identifier: MIT */
/*
 * The tiled kernel for any tile: each of its columns is a segment of the output. Rows are counted
 * from the tile's own first row, so those of the halo are negative.
 */
#ifndef HIPS_KERNELS_COLUMNS_H
#define HIPS_KERNELS_COLUMNS_H

#include "tile.h"

template <typename T, int N>
DEVICE pack<T, N> gather_down(const tile_plan &plan, tile t, int row, uint32_t col)
{
    const uint32_t address = t.start + (row + t.halo) * plan.pitch.value + col * sizeof(T);
    pack<T, N> elements;

#pragma unroll
    for (int k = 0; k < N; k++)
        elements.at[k] = shared_element<T>(plan, address + k * plan.pitch.value);
    return elements;
}

template <typename T> DEVICE void store_whole_vectors(const tile_plan &plan, tile t)
{
    char *const output = tile_destination<T>(plan, t);
    const int top = -(int)t.halo, bottom = (int)(t.rows - t.halo);

#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < t.cols * plan.segment.value; i += plan.threads) {
        const uint32_t col = quotient(i, plan.segment);
        char *const column = output + col * plan.tiling.dst.pitch;
        const int row =
            (int)modulo(i, plan.segment) * PER_VECTOR<T> - segment_shift<T>(plan, column);

        if (row >= top && row + PER_VECTOR<T> <= bottom)
            store_pack(column + row * (int)sizeof(T),
                       gather_down<T, PER_VECTOR<T>>(plan, t, row, col));
    }
}

/* Stores rows `from` to `to` of one vector in aligned pieces, growing from N and then shrinking. */
template <typename T, int N>
DEVICE void store_pieces(const tile_plan &plan, tile t, char *column, uint32_t col, int &from,
                         int to)
{
    if constexpr (N < PER_VECTOR<T>) {
        if ((uintptr_t)((T *)column + from) / sizeof(T) & N && from + N <= to) {
            store_pack(column + from * (int)sizeof(T), gather_down<T, N>(plan, t, from, col));
            from += N;
        }
        store_pieces<T, 2 * N>(plan, t, column, col, from, to);
        if (from + N <= to) {
            store_pack(column + from * (int)sizeof(T), gather_down<T, N>(plan, t, from, col));
            from += N;
        }
    }
}

/* Stores the vector of each column that the top or bottom edge of the tile cuts through. */
template <typename T> DEVICE void store_cut_vectors(const tile_plan &plan, tile t, int edge)
{
    char *const output = tile_destination<T>(plan, t);
    const int bottom = (int)(t.rows - t.halo);

#pragma unroll 1
    for (uint32_t col = threadIdx.x; col < t.cols; col += plan.threads) {
        char *const column = output + col * plan.tiling.dst.pitch;
        const int shift = segment_shift<T>(plan, column);
        const int row = edge - ((edge + shift) & (PER_VECTOR<T> - 1));
        const bool in_segment = (uint32_t)(row + shift) < plan.segment.value * PER_VECTOR<T>;
        int from = most(row, -(int)t.halo);

        if (row != edge && in_segment)
            store_pieces<T, 1>(plan, t, column, col, from, least(row + PER_VECTOR<T>, bottom));
    }
}

template <typename T> DEVICE void store_columns(const tile_plan &plan, tile t)
{
    store_whole_vectors<T>(plan, t);
    if (PER_VECTOR<T> == 1 || !plan.ragged)
        return;

    /* Between tiles, segments meet at a whole vector, except in place. */
    const bool cut_top = plan.paired || t.row == 0;
    const bool cut_bottom = plan.paired || t.row + plan.tiling.tile.rows >= plan.tiling.job.rows;
#pragma unroll 1
    for (int at_bottom = !cut_top; at_bottom <= cut_bottom; at_bottom++)
        store_cut_vectors<T>(plan, t, at_bottom ? (int)(t.rows - t.halo) : 0);
}

/* In place, the block's second row of threads takes the mirror image of the first's tile. */
template <typename T>
static __global__ void LEAN_BLOCKS_OF(MAX_THREADS) transpose_columns(const tile_plan plan)
{
    if (plan.paired && blockIdx.x < blockIdx.y)
        return;

    const bool x_is_across = plan.walk_across != (threadIdx.y == 1);
    tile t = {};
    t.matrix = blockIdx.z;
    t.row = (x_is_across ? blockIdx.y : blockIdx.x) * plan.tiling.tile.rows;
    t.halo = computed_once(least(t.row, plan.halo));
    t.rows = least(plan.tiling.job.rows + t.halo - t.row, plan.tiling.tile.rows + t.halo);
    t = place_tile<T>(plan, t, x_is_across ? blockIdx.x : blockIdx.y,
                      threadIdx.y * plan.shared_bytes);

    /* A narrow tile is loaded at the full width, which runs on into the matrix's next row. */
    if (NEEDS_ATOMIC_EDGES && plan.tiling.src.start == plan.tiling.dst.start &&
        (plan.ragged || t.cols < plan.tiling.tile.cols))
        load_tile<T, MAX_LOADS(sizeof(T)), false, true>(plan, t);
    else
        load_tile<T, MAX_LOADS(sizeof(T))>(plan, t);
    __syncthreads();
    if (threadIdx.y == 0 || blockIdx.x != blockIdx.y)
        store_columns<T>(plan, t);
}

#endif
