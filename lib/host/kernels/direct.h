/* SPDX-License-Identifier: MIT */
/*
 * The direct transpose: a thread reads a patch of ROWS x COLS elements and writes it back turned.
 * With no barrier and little set-up, it finishes small jobs sooner than a tiled kernel can.
 */
#ifndef HIPS_KERNELS_DIRECT_H
#define HIPS_KERNELS_DIRECT_H

#include "vector.h"

template <typename T, int ROWS, int COLS>
static __global__ void __launch_bounds__(DIRECT_THREADS) transpose_direct(const tiling work)
{
    const uint32_t row = blockIdx.x * work.tile.rows + threadIdx.y * ROWS;
    const uint32_t col = blockIdx.y * work.tile.cols + threadIdx.x * COLS;
    const uint32_t matrix = blockIdx.z * work.tile.batch + threadIdx.z;
    const char *src =
        work.src.start + matrix * work.src.stride + row * work.src.pitch + col * sizeof(T);
    char *dst = work.dst.start + matrix * work.dst.stride + col * work.dst.pitch + row * sizeof(T);

    if (row >= work.job.rows || col >= work.job.cols || matrix >= work.job.batch)
        return;

    pack<T, COLS> patch[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        patch[r] = load_pack<T, COLS>(src + r * work.src.pitch);
#pragma unroll
    for (int c = 0; c < COLS; c++) {
        pack<T, ROWS> column;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            column.at[r] = patch[r].at[c];
        store_pack(dst + c * work.dst.pitch, column);
    }
}

#endif
