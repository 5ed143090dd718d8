/* Barriers that some threads skip, and right kernels whose code looks much the same. */
#include "twins.h"

template <bool BUG, typename T, int TAKERS> __global__ void mirror(int *out)
{
    __shared__ T cells[THREADS];
    unsigned t = threadIdx.x;
    cells[t] = T(t);
    if (!BUG || t < TAKERS)
        __syncthreads(); /* bug: barriers */
    out[t] = int(cells[THREADS - 1 - t]);
}

template <bool BUG, int PERIOD> __global__ void store_afterwards(int *out)
{
    if (!BUG || threadIdx.x / PERIOD % 2)
        __syncthreads(); /* bug: barriers */
    out[threadIdx.x] = 1;
}

template <bool BUG> __global__ void meet_later(int *out)
{
    if (!BUG || threadIdx.x % 2) {
        out[threadIdx.x] = 1;
        __syncthreads(); /* bug: barriers */
    }
    asm volatile("v_nop"); /* so that the two barriers are not merged */
    __syncthreads();
}

template <bool BUG> __global__ void loop_unevenly(int *out, unsigned count)
{
    __shared__ int cells[THREADS];
    cells[threadIdx.x] = 0;
    for (unsigned i = BUG * threadIdx.x; i < count; i += THREADS) {
        cells[threadIdx.x] += int(i);
        __syncthreads(); /* bug: barriers */
    }
    out[threadIdx.x] = cells[THREADS - 1 - threadIdx.x];
}

__device__ __forceinline__ void wait_for_block()
{
    __syncthreads();
}

template <bool BUG> __global__ void part_ways(int *out)
{
    if (threadIdx.x < THREADS / 2) {
        atomicAdd(out, 1);
        BUG ? __syncthreads() : wait_for_block(); /* bug: barriers */
        atomicAdd(out + 1, 1);
    } else {
        out[threadIdx.x] = 1;
        BUG ? __syncthreads() : wait_for_block(); /* bug: barriers */
        out[threadIdx.x]++;
    }
}

/* The compiler makes one store of the two. */
__global__ void return_early(int *out, unsigned count)
{
    __shared__ int cells[THREADS];
    unsigned t = threadIdx.x;
    if (t >= count) {
        out[t] = 0;
        return;
    }
    cells[t] = int(t);
    __syncthreads();
    out[t] = cells[count - 1 - t];
}

__global__ void retire_by_halves(int *out)
{
    __shared__ int cells[THREADS];
    unsigned t = threadIdx.x;
    cells[t] = 1;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t >= half)
            return;
        cells[t] += cells[t + half];
    }
    *out = cells[0];
}

/* All threads take the outer branch, though the compiler cannot know that. */
__global__ void nest_branches(int *out, unsigned count)
{
    __shared__ int cell;
    if (threadIdx.x < count) {
        if (threadIdx.x == 0)
            cell = 7;
        __syncthreads();
    }
    out[threadIdx.x] = cell;
}

static void skip_barriers(bool bug)
{
    int *out = allocate_zeros<int>(THREADS);
    TWIN(bug, mirror, uint8_t, 128)<<<1, THREADS>>>(out);
    TWIN(bug, mirror, int, 250)<<<1, THREADS>>>(out);
    TWIN(bug, mirror, double, 1)<<<1, THREADS>>>(out);
    TWIN(bug, store_afterwards, 1)<<<1, THREADS>>>(out);
    TWIN(bug, store_afterwards, 64)<<<1, THREADS>>>(out);
    TWIN(bug, meet_later)<<<1, THREADS>>>(out);
    TWIN(bug, loop_unevenly)<<<1, THREADS>>>(out, 2 * THREADS - 3);
    TWIN(bug, part_ways)<<<1, THREADS>>>(out);
    if (bug)
        return;
    return_early<<<1, THREADS>>>(out, 100);
    return_early<<<1, THREADS - 1>>>(out, 128);
    retire_by_halves<<<1, THREADS>>>(out);
    nest_branches<<<1, THREADS>>>(out, THREADS);
}
