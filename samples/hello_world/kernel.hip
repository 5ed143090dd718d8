#include <hip/hip_runtime.h>

/* __host__ __device__: compiled for both, so either side can call it. */
static __host__ __device__ unsigned grid_position(unsigned block, unsigned block_size,
                                                  unsigned thread)
{
    return block * block_size + thread;
}

/* __device__: runs on the GPU, and only GPU code can call it. */
static __device__ void greet(unsigned block, unsigned thread)
{
    printf("Hello from block %u, thread %u: number %u in the grid\n", block, thread,
           grid_position(block, blockDim.x, thread));
}

/* __global__: a kernel. The host launches it, and every thread of the grid runs it. */
static __global__ void hello(void)
{
    greet(blockIdx.x, threadIdx.x);
}

/* __host__: runs on the CPU, as any function without a marker does. */
extern "C" __host__ unsigned grid_position_on_host(unsigned block, unsigned block_size,
                                                   unsigned thread)
{
    return grid_position(block, block_size, thread);
}

extern "C" hipError_t launch_hello(unsigned blocks, unsigned threads_per_block)
{
    hello<<<blocks, threads_per_block>>>();
    /* A launch returns nothing, so ask whether it was accepted. */
    return hipGetLastError();
}
