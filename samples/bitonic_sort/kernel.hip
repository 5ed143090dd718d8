#include <hip/hip_runtime.h>

#include "launch.h"

/* Each thread looks after one pair of keys. */
#define BLOCK_SIZE 512
#define TILE_SIZE (2 * BLOCK_SIZE)

/*
 * One comparison of the network. Merging into runs of `run` keys starts by pairing each key with
 * its mirror image in the run, and goes on with pairs at ever smaller distances.
 */
static __device__ void order_pair(int *keys, unsigned count, unsigned pair, unsigned run,
                                  unsigned distance)
{
    unsigned low = 2 * pair - (pair & (distance - 1));
    unsigned high = low ^ (distance == run / 2 ? run - 1 : distance);
    /* The smaller key always goes first. So keys past the end count as infinite, and never move. */
    if (high >= count)
        return;
    int first = keys[low], second = keys[high];
    if (first > second) {
        keys[low] = second;
        keys[high] = first;
    }
}

/* A step whose pairs are far apart needs a launch to itself, since blocks cannot wait for others.
 */
static __global__ void step_across_tiles(int *keys, unsigned count, unsigned run, unsigned distance)
{
    order_pair(keys, count, blockIdx.x * BLOCK_SIZE + threadIdx.x, run, distance);
}

/* For runs of first_run to last_run keys, takes all the steps whose pairs lie within a tile. */
static __global__ void steps_within_tiles(int *keys, unsigned count, unsigned first_run,
                                          unsigned last_run)
{
    __shared__ int tile[TILE_SIZE];
    unsigned start = blockIdx.x * TILE_SIZE, size = min(count - start, (unsigned)TILE_SIZE);
    for (unsigned i = threadIdx.x; i < size; i += BLOCK_SIZE)
        tile[i] = keys[start + i];
    __syncthreads();

    for (unsigned run = first_run; run <= last_run; run *= 2) {
        for (unsigned distance = min(run, (unsigned)TILE_SIZE) / 2; distance > 0; distance /= 2) {
            order_pair(tile, size, threadIdx.x, run, distance);
            __syncthreads();
        }
    }

    for (unsigned i = threadIdx.x; i < size; i += BLOCK_SIZE)
        keys[start + i] = tile[i];
}

/* Sorts at most 2^30 keys in place. */
extern "C" hipError_t launch_sort(int *keys, unsigned count)
{
    unsigned tiles = blocks_for(count, TILE_SIZE);
    steps_within_tiles<<<tiles, BLOCK_SIZE>>>(keys, count, 2, TILE_SIZE);
    RETURN_IF_ERROR(hipGetLastError());

    for (unsigned run = 2 * TILE_SIZE; run / 2 < count; run *= 2) {
        for (unsigned distance = run / 2; distance >= TILE_SIZE; distance /= 2) {
            unsigned pairs = blocks_for(count, 2 * distance) * distance;
            step_across_tiles<<<pairs / BLOCK_SIZE, BLOCK_SIZE>>>(keys, count, run, distance);
            RETURN_IF_ERROR(hipGetLastError());
        }
        steps_within_tiles<<<tiles, BLOCK_SIZE>>>(keys, count, run, run);
        RETURN_IF_ERROR(hipGetLastError());
    }
    return hipSuccess;
}
