#include <hip/hip_runtime.h>

#define BINS 256
/* One thread for each bin, to clear it and to pass it on. */
#define BLOCK_SIZE BINS

static __device__ void count_four_bytes(int *bins, unsigned word)
{
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&bins[word >> shift & 0xff], 1);
}

static __global__ void histogram(int *bins, const unsigned char *bytes, size_t count)
{
    /* A histogram of the block's own, so that most atomics stay on the chip. */
    __shared__ int block_bins[BINS];
    block_bins[threadIdx.x] = 0;
    __syncthreads();

    size_t first = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    size_t stride = (size_t)gridDim.x * BLOCK_SIZE;
    for (size_t i = first; i < count / sizeof(uint4); i += stride) {
        uint4 words = ((const uint4 *)bytes)[i];
        count_four_bytes(block_bins, words.x);
        count_four_bytes(block_bins, words.y);
        count_four_bytes(block_bins, words.z);
        count_four_bytes(block_bins, words.w);
    }
    if (first < count % sizeof(uint4))
        atomicAdd(&block_bins[bytes[count - 1 - first]], 1);
    __syncthreads();

    atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

extern "C" hipError_t launch_histogram(int *bins, const unsigned char *bytes, size_t count,
                                       unsigned blocks)
{
    histogram<<<blocks, BLOCK_SIZE>>>(bins, bytes, count);
    return hipGetLastError();
}
