#include <hip/hip_runtime.h>

#include <hip/hip_cooperative_groups.h>

/* In each round, a cell adds to itself the one half the ring away, which another block wrote. */
static __global__ void mix(int *cells, int *spare, size_t count, int rounds)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (int round = 0; round < rounds; round++) {
        for (size_t i = grid.thread_rank(); i < count; i += grid.size())
            spare[i] = (cells[i] + 2 * cells[(i + count / 2) % count]) % 1000003;
        grid.sync();
        __threadfence(); /* ROCm 5.7's sync leaves stale cells in the cache */

        int *newest = spare;
        spare = cells;
        cells = newest;
    }
}

/* To the host, a kernel's name is a handle. With it, C can make the launch. */
extern "C" const void *mix_kernel(void)
{
    return (const void *)mix;
}
