/* SPDX-License-Identifier: MIT */
#include <hip/hip_runtime.h>
#include <stdint.h>

#include "kernels.h"

enum {
    THREADS = 256,
    TILE = 32,
    MAX_BLOCKS = 1 << 20
};

static __global__ void copy_bytes(uint8_t *dst, const uint8_t *src, size_t bytes, size_t blocks)
{
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < bytes; i += blocks * THREADS)
        dst[i] = src[i];
}

static __global__ void square_ints(unsigned *dst, const unsigned *src, size_t count, size_t blocks)
{
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < count; i += blocks * THREADS)
        dst[i] = src[i] * src[i];
}

template <typename T>
static __global__ void transpose_tiles(T *dst, const T *src, size_t rows, size_t cols, size_t tiles,
                                       size_t blocks)
{
    __shared__ T tile[TILE][TILE + 1];
    const size_t down = (rows + TILE - 1) / TILE, across = (cols + TILE - 1) / TILE;
    const unsigned x = threadIdx.x % TILE;

    for (size_t t = blockIdx.x; t < tiles; t += blocks) {
        const size_t row = t % down * TILE, col = t / down % across * TILE;
        const size_t matrix = t / down / across * rows * cols;

        for (unsigned y = threadIdx.x / TILE; y < TILE; y += THREADS / TILE)
            if (row + y < rows && col + x < cols)
                tile[y][x] = src[matrix + (row + y) * cols + col + x];
        __syncthreads();
        for (unsigned y = threadIdx.x / TILE; y < TILE; y += THREADS / TILE)
            if (col + y < cols && row + x < rows)
                dst[matrix + (col + y) * rows + row + x] = tile[x][y];
        __syncthreads();
    }
}

static size_t limit_blocks(size_t wanted)
{
    return wanted < MAX_BLOCKS ? wanted : (size_t)MAX_BLOCKS;
}

/* Unlike <<< >>>, this returns the launch's own result, never an older error. */
static hipError_t launch(const void *kernel, size_t blocks, void **args, hipStream_t stream)
{
    return hipLaunchKernel(kernel, dim3((unsigned)blocks), dim3(THREADS), args, 0, stream);
}

hipError_t hipsi_launch_copy(void *dst, const void *src, size_t bytes, hipStream_t stream)
{
    size_t blocks = limit_blocks((bytes + THREADS - 1) / THREADS);
    void *args[] = {&dst, &src, &bytes, &blocks};

    return launch((const void *)copy_bytes, blocks, args, stream);
}

hipError_t hipsi_launch_square(int *dst, const int *src, size_t count, hipStream_t stream)
{
    size_t blocks = limit_blocks((count + THREADS - 1) / THREADS);
    void *args[] = {&dst, &src, &count, &blocks};

    return launch((const void *)square_ints, blocks, args, stream);
}

hipError_t hipsi_launch_transpose(void *dst, const void *src, size_t rows, size_t cols,
                                  size_t element_size, size_t batch, hipStream_t stream)
{
    const void *const kernels[] = {
        (const void *)transpose_tiles<uint8_t>, (const void *)transpose_tiles<uint16_t>,
        (const void *)transpose_tiles<uint32_t>, (const void *)transpose_tiles<uint64_t>,
        (const void *)transpose_tiles<uint4>};
    size_t tiles = (rows + TILE - 1) / TILE * ((cols + TILE - 1) / TILE) * batch;
    size_t blocks = limit_blocks(tiles);
    void *args[] = {&dst, &src, &rows, &cols, &tiles, &blocks};

    return launch(kernels[__builtin_ctzl(element_size)], blocks, args, stream);
}
