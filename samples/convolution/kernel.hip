#include <hip/hip_runtime.h>

#include "filter.h"
#include "launch.h"

#define TILE_ROWS 32
#define TILE_COLS 64
/* Each thread computes this many pixels of one column, which share most of their inputs. */
#define STRIP_ROWS 8
#define BLOCK_SIZE (TILE_COLS * TILE_ROWS / STRIP_ROWS)

/* The tile with a halo on all four sides. */
#define PATCH_ROWS (TILE_ROWS + 2 * RADIUS)
#define PATCH_COLS (TILE_COLS + 2 * RADIUS)

/* All lanes read the same weight at the same time, which is what constant memory is for. */
__constant__ float filter[FILTER_SIDE][FILTER_SIDE];

/* Pixels outside the image are zero. */
static __device__ void load_patch(float patch[PATCH_ROWS][PATCH_COLS], const float *image,
                                  unsigned rows, unsigned cols)
{
#pragma unroll
    for (unsigned step = 0; step < PATCH_ROWS * PATCH_COLS; step += BLOCK_SIZE) {
        unsigned y = (step + threadIdx.x) / PATCH_COLS, x = (step + threadIdx.x) % PATCH_COLS;
        /* Above or left of the image, these wrap around to numbers that are too large. */
        unsigned row = blockIdx.y * TILE_ROWS + y - RADIUS;
        unsigned col = blockIdx.x * TILE_COLS + x - RADIUS;
        if (y < PATCH_ROWS)
            patch[y][x] = row < rows && col < cols ? image[row * cols + col] : 0;
    }
}

static __global__ void convolve(float *output, const float *image, unsigned rows, unsigned cols)
{
    __shared__ float patch[PATCH_ROWS][PATCH_COLS];
    load_patch(patch, image, rows, cols);
    __syncthreads();

    unsigned x = threadIdx.x % TILE_COLS, top = threadIdx.x / TILE_COLS * STRIP_ROWS;
    float sums[STRIP_ROWS] = {0};
    /* Once these loops are unrolled, the compiler keeps the shared pixels in registers. */
#pragma unroll
    for (int y = 0; y < STRIP_ROWS; y++)
        for (int down = 0; down < FILTER_SIDE; down++)
            for (int across = 0; across < FILTER_SIDE; across++)
                sums[y] += filter[down][across] * patch[top + y + down][x + across];

    unsigned first_row = blockIdx.y * TILE_ROWS + top, col = blockIdx.x * TILE_COLS + x;
    for (int y = 0; y < STRIP_ROWS; y++)
        if (first_row + y < rows && col < cols)
            output[(first_row + y) * cols + col] = sums[y];
}

extern "C" hipError_t set_filter(const float *weights)
{
    return hipMemcpyToSymbol(HIP_SYMBOL(filter), weights, sizeof(filter));
}

/* The image has fewer than 2^32 pixels. */
extern "C" hipError_t launch_convolve(float *output, const float *image, size_t rows, size_t cols)
{
    dim3 grid(blocks_for(cols, TILE_COLS), blocks_for(rows, TILE_ROWS));
    convolve<<<grid, BLOCK_SIZE>>>(output, image, rows, cols);
    return hipGetLastError();
}
