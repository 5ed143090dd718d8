/* Sums and prefix sums. The arithmetic is unsigned, so that overflow wraps. */
#include <hip-samples/device.h>

/* 1024 threads in waves of 32. */
#define MAX_WAVES_PER_BLOCK 32

static __device__ unsigned thread_rank(void)
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

static __device__ unsigned block_size(void)
{
    return blockDim.x * blockDim.y * blockDim.z;
}

static __device__ unsigned last_lane_of_this_wave(void)
{
    unsigned first_rank = thread_rank() / warpSize * warpSize;
    return min(block_size() - first_rank, (unsigned)warpSize) - 1;
}

/* Lanes read only from lower lanes, which exist even in a partly filled wave. */
static __device__ unsigned scan_wave(unsigned value)
{
    unsigned lane = thread_rank() % warpSize;
    for (unsigned distance = 1; distance < (unsigned)warpSize; distance *= 2) {
        unsigned lower = __shfl_up(value, distance);
        if (lane >= distance)
            value += lower;
    }
    return value;
}

/* Given each thread's scan within its wave, adds up the totals of the first `waves` waves. */
static __device__ unsigned total_of_waves(unsigned scanned, unsigned waves)
{
    __shared__ unsigned totals[MAX_WAVES_PER_BLOCK];

    if (thread_rank() % warpSize == last_lane_of_this_wave())
        totals[thread_rank() / warpSize] = scanned;
    __syncthreads();

    unsigned total = 0;
    for (unsigned wave = 0; wave < waves; wave++)
        total += totals[wave];
    /* The next call must not overwrite totals that a slower wave has yet to read. */
    __syncthreads();
    return total;
}

__device__ int hips_wave_scan(int value)
{
    return (int)scan_wave(value);
}

__device__ int hips_wave_sum(int value)
{
    return (int)__shfl(scan_wave(value), (int)last_lane_of_this_wave());
}

__device__ int hips_block_scan(int value)
{
    unsigned scanned = scan_wave(value);
    return (int)(scanned + total_of_waves(scanned, thread_rank() / warpSize));
}

__device__ int hips_block_sum(int value)
{
    return (int)total_of_waves(scan_wave(value), (block_size() + warpSize - 1) / warpSize);
}
