#include <hip/hip_runtime.h>

#include "launch.h"
#include "node.h"

#define BLOCK_SIZE 256

/* Follows pointers that the host wrote. */
static __global__ void measure_depths(struct node *nodes, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i >= count)
        return;
    int depth = 0;
    for (const struct node *above = nodes[i].parent; above; above = above->parent)
        depth++;
    nodes[i].depth = depth;
}

extern "C" hipError_t launch_measure_depths(struct node *nodes, size_t count)
{
    measure_depths<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(nodes, count);
    return hipGetLastError();
}
