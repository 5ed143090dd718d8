#include <hip/hip_runtime.h>

#include "launch.h"

/* A block computes a square tile of C, and each of its threads a square share of that. */
#define BLOCK_SIDE 16
#define BLOCK_SIZE (BLOCK_SIDE * BLOCK_SIDE)
#define SMALL_TILE 64
#define LARGE_TILE 128
/* How far along the inner dimension one round goes. */
#define DEPTH 16

struct matrix {
    const float *at;
    unsigned rows, cols;
};

/* DEPTH columns of A, or DEPTH rows of B. The padding spreads a column over the banks. */
struct alignas(16) slice {
    float at[DEPTH][LARGE_TILE + 4];
};

static __device__ float element_or_zero(struct matrix matrix, unsigned row, unsigned col)
{
    return row < matrix.rows && col < matrix.cols ? matrix.at[row * matrix.cols + col] : 0;
}

/* In both slices, neighbouring threads read neighbouring elements of the matrix. */
template <unsigned TILE_SIDE>
static __device__ void load_slices(struct slice *a_slice, struct slice *b_slice, struct matrix a,
                                   struct matrix b, unsigned first_k)
{
    unsigned first_row = blockIdx.y * TILE_SIDE, first_col = blockIdx.x * TILE_SIDE;
#pragma unroll
    for (unsigned step = 0; step < DEPTH * TILE_SIDE; step += BLOCK_SIZE) {
        unsigned row = step / DEPTH + threadIdx.x / DEPTH, a_k = threadIdx.x % DEPTH;
        a_slice->at[a_k][row] = element_or_zero(a, first_row + row, first_k + a_k);

        unsigned b_k = step / TILE_SIDE + threadIdx.x / TILE_SIDE, col = threadIdx.x % TILE_SIDE;
        b_slice->at[b_k][col] = element_or_zero(b, first_k + b_k, first_col + col);
    }
}

/* Where a thread's i-th row or column lies in the tile: in runs of four, which load as one. */
static __device__ unsigned place(unsigned thread, int i)
{
    return (i / 4 * BLOCK_SIDE + thread) * 4 + i % 4;
}

/* The sums stay in registers only if their number is known when compiling, hence the template. */
template <unsigned TILE_SIDE>
static __global__ __launch_bounds__(BLOCK_SIZE, 2) void multiply(float *c, struct matrix a,
                                                                 struct matrix b)
{
    const int share_side = TILE_SIDE / BLOCK_SIDE;
    __shared__ struct slice a_slice, b_slice;
    unsigned x = threadIdx.x % BLOCK_SIDE, y = threadIdx.x / BLOCK_SIDE;
    float sums[share_side][share_side] = {{0}};

    for (unsigned first_k = 0; first_k < a.cols; first_k += DEPTH) {
        load_slices<TILE_SIDE>(&a_slice, &b_slice, a, b, first_k);
        __syncthreads();
        /* In a large tile, 16 numbers from shared memory feed 64 multiplications for each k. */
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < share_side; i++)
                for (int j = 0; j < share_side; j++)
                    sums[i][j] += a_slice.at[k][place(y, i)] * b_slice.at[k][place(x, j)];
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < share_side; i++) {
        for (int j = 0; j < share_side; j++) {
            unsigned row = blockIdx.y * TILE_SIDE + place(y, i);
            unsigned col = blockIdx.x * TILE_SIDE + place(x, j);
            if (row < a.rows && col < b.cols)
                c[row * b.cols + col] = sums[i][j];
        }
    }
}

/* A is rows x inner, and B is inner x cols. Each matrix has fewer than 2^32 elements. */
extern "C" hipError_t launch_multiply(float *c, const float *a, const float *b, unsigned rows,
                                      unsigned inner, unsigned cols, unsigned multiprocessors)
{
    struct matrix left = {a, rows, inner}, right = {b, inner, cols};
    dim3 large_tiles(blocks_for(cols, LARGE_TILE), blocks_for(rows, LARGE_TILE));
    dim3 small_tiles(blocks_for(cols, SMALL_TILE), blocks_for(rows, SMALL_TILE));

    /* Large tiles reuse more, but only help if there are enough to keep the whole GPU busy. */
    if (large_tiles.x * large_tiles.y >= multiprocessors)
        multiply<LARGE_TILE><<<large_tiles, BLOCK_SIZE>>>(c, left, right);
    else
        multiply<SMALL_TILE><<<small_tiles, BLOCK_SIZE>>>(c, left, right);
    return hipGetLastError();
}
