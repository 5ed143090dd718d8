#include <hip-samples/device.h>
#include <hip/hip_runtime.h>

#include "launch.h"

#define BLOCK_SIZE 256
#define RUN_SIZE 8
#define TILE_SIZE (BLOCK_SIZE * RUN_SIZE)

/* A thread's neighbouring numbers. The alignment lets them move 16 bytes at a time. */
struct alignas(16) run {
    int at[RUN_SIZE];
};

static __device__ size_t start_of_run(void)
{
    return (size_t)blockIdx.x * TILE_SIZE + threadIdx.x * RUN_SIZE;
}

/* Loads this thread's run, with zeros past the end, and scans it. */
static __device__ struct run scan_run(const int *input, size_t count)
{
    size_t start = start_of_run();
    struct run run;
    if (start + RUN_SIZE <= count) {
        run = *(const struct run *)&input[start];
    } else {
        for (int i = 0; i < RUN_SIZE; i++)
            run.at[i] = start + i < count ? input[start + i] : 0;
    }
    for (int i = 1; i < RUN_SIZE; i++)
        run.at[i] += run.at[i - 1];
    return run;
}

static __device__ void store_run(int *output, size_t count, struct run run)
{
    size_t start = start_of_run();
    if (start + RUN_SIZE <= count) {
        *(struct run *)&output[start] = run;
    } else {
        for (int i = 0; i < RUN_SIZE; i++)
            if (start + i < count)
                output[start + i] = run.at[i];
    }
}

static __global__ void sum_tiles(int *totals, const int *input, size_t count)
{
    int total = hips_block_sum(scan_run(input, count).at[RUN_SIZE - 1]);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

/* totals[t] is the sum of everything up to the end of tile t. */
static __global__ void scan_tiles(int *output, const int *input, size_t count, const int *totals)
{
    int before_tile = blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0;
    struct run run = scan_run(input, count);
    int run_total = run.at[RUN_SIZE - 1];
    int before_run = hips_block_scan(run_total) - run_total;

    for (int i = 0; i < RUN_SIZE; i++)
        run.at[i] += before_tile + before_run;
    store_run(output, count, run);
}

/* The tiles' totals, rounded up to whole runs so that the next level's stay aligned. */
static size_t room_for_totals(unsigned tiles)
{
    return (size_t)blocks_for(tiles, RUN_SIZE) * RUN_SIZE;
}

extern "C" size_t scan_scratch_count(size_t count)
{
    unsigned tiles = blocks_for(count, TILE_SIZE);
    return tiles > 1 ? room_for_totals(tiles) + scan_scratch_count(tiles) : 0;
}

/* output may be input. */
extern "C" hipError_t launch_scan(int *output, const int *input, size_t count, int *scratch)
{
    unsigned tiles = blocks_for(count, TILE_SIZE);
    int *totals = scratch;
    if (tiles > 1) {
        sum_tiles<<<tiles, BLOCK_SIZE>>>(totals, input, count);
        RETURN_IF_ERROR(hipGetLastError());
        /* Scanning the totals is the same problem, TILE_SIZE times smaller. */
        RETURN_IF_ERROR(launch_scan(totals, totals, tiles, scratch + room_for_totals(tiles)));
    }
    scan_tiles<<<tiles, BLOCK_SIZE>>>(output, input, count, totals);
    return hipGetLastError();
}
