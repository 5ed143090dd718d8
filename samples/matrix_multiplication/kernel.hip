#include <hip/hip_runtime.h>

#include "launch.h"

/* A block computes a square tile of C, and each of its threads a square share of that. */
#define BLOCK_SIDE 16
#define SHARE_SIDE 8
#define TILE_SIDE (BLOCK_SIDE * SHARE_SIDE)
#define BLOCK_SIZE (BLOCK_SIDE * BLOCK_SIDE)
/* How far along the inner dimension one round goes. */
#define DEPTH 16

struct matrix {
    const float *at;
    unsigned rows, cols;
};

/* DEPTH columns of A, or DEPTH rows of B. The padding spreads a column over the banks. */
struct alignas(16) slice {
    float at[DEPTH][TILE_SIDE + 4];
};

static __device__ float element_or_zero(struct matrix matrix, unsigned row, unsigned col)
{
    return row < matrix.rows && col < matrix.cols ? matrix.at[row * matrix.cols + col] : 0;
}

/* In both slices, neighbouring threads read neighbouring elements of the matrix. */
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

static __global__ __launch_bounds__(BLOCK_SIZE, 2) void multiply(float *c, struct matrix a,
                                                                 struct matrix b)
{
    __shared__ struct slice a_slice, b_slice;
    unsigned x = threadIdx.x % BLOCK_SIDE, y = threadIdx.x / BLOCK_SIDE;
    float sums[SHARE_SIDE][SHARE_SIDE] = {{0}};

    for (unsigned first_k = 0; first_k < a.cols; first_k += DEPTH) {
        load_slices(&a_slice, &b_slice, a, b, first_k);
        __syncthreads();
        /* For each k, 16 numbers from shared memory feed 64 multiplications. */
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < SHARE_SIDE; i++)
                for (int j = 0; j < SHARE_SIDE; j++)
                    sums[i][j] += a_slice.at[k][place(y, i)] * b_slice.at[k][place(x, j)];
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < SHARE_SIDE; i++) {
        for (int j = 0; j < SHARE_SIDE; j++) {
            unsigned row = blockIdx.y * TILE_SIDE + place(y, i);
            unsigned col = blockIdx.x * TILE_SIDE + place(x, j);
            if (row < a.rows && col < b.cols)
                c[row * b.cols + col] = sums[i][j];
        }
    }
}

/* A is rows x inner, and B is inner x cols. Each matrix has fewer than 2^32 elements. */
extern "C" hipError_t launch_multiply(float *c, const float *a, const float *b, unsigned rows,
                                      unsigned inner, unsigned cols)
{
    dim3 grid(blocks_for(cols, TILE_SIDE), blocks_for(rows, TILE_SIDE));
    multiply<<<grid, BLOCK_SIZE>>>(c, matrix{a, rows, inner}, matrix{b, inner, cols});
    return hipGetLastError();
}
