/* What the library is compared with, and what checks it. Nothing here is shared with the library.
 */
#include <hip/hip_runtime.h>
#include <stdint.h>

#include "kernels.h"
#include "launch.h"

enum {
    THREADS = 512,
    COOKBOOK_SIDE = 4,
    MAX_BLOCKS = 65535
};

static unsigned limited_blocks(size_t count, size_t per_block)
{
    return count / per_block < MAX_BLOCKS ? blocks_for(count, per_block) : (unsigned)MAX_BLOCKS;
}

static __device__ size_t thread_index(void)
{
    return (size_t)blockIdx.x * THREADS + threadIdx.x;
}

static __global__ void fill(uint32_t *words, size_t count)
{
    for (size_t i = thread_index(); i < count; i += (size_t)gridDim.x * THREADS) {
        const uint64_t mixed = (i + 1) * 0x9e3779b97f4a7c15u;

        words[i] = (uint32_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9u >> 32);
    }
}

static __device__ bool is_right(const char *dst, const char *src, size_t size, bool squared)
{
    if (squared)
        return *(const uint32_t *)dst == *(const uint32_t *)src * *(const uint32_t *)src;
    for (size_t i = 0; i < size; i++)
        if (dst[i] != src[i])
            return false;
    return true;
}

static __global__ void check(operands o, bool squared, unsigned long long *errors)
{
    for (size_t i = thread_index(); i < o.batch * o.rows * o.cols;
         i += (size_t)gridDim.x * THREADS) {
        const size_t src_row = i / o.cols, col = i % o.cols;
        const size_t dst_row = src_row / o.rows * o.cols + col, row = src_row % o.rows;

        if (!is_right(o.dst + dst_row * o.dst_pitch + row * o.element_size,
                      o.src + src_row * o.src_pitch + col * o.element_size, o.element_size,
                      squared))
            atomicAdd(errors, 1ull);
    }
}

static __global__ void copy(uint4 *dst, const uint4 *src, size_t count)
{
    if (thread_index() < count)
        dst[thread_index()] = src[thread_index()];
}

/* The MatrixTranspose kernel, with loops for the shapes that its grid could not hold. */
template <typename T> static __global__ void cookbook(operands o)
{
    const size_t first_row = blockIdx.x * COOKBOOK_SIDE + threadIdx.x;
    const size_t first_col = blockIdx.y * COOKBOOK_SIDE + threadIdx.y;

    for (size_t matrix = blockIdx.z; matrix < o.batch; matrix += gridDim.z)
        for (size_t col = first_col; col < o.cols; col += gridDim.y * COOKBOOK_SIDE)
            for (size_t row = first_row; row < o.rows; row += gridDim.x * COOKBOOK_SIDE)
                ((T *)o.dst)[(matrix * o.cols + col) * o.rows + row] =
                    ((const T *)o.src)[(matrix * o.rows + row) * o.cols + col];
}

static __global__ void empty(void)
{
}

hipError_t launch_fill(void *buffer, size_t bytes, hipStream_t stream)
{
    const size_t count = bytes / sizeof(uint32_t);

    fill<<<limited_blocks(count, THREADS), THREADS, 0, stream>>>((uint32_t *)buffer, count);
    return hipGetLastError();
}

hipError_t launch_check(operands o, bool squared, unsigned long long *errors, hipStream_t stream)
{
    check<<<limited_blocks(o.batch * o.rows * o.cols, THREADS), THREADS, 0, stream>>>(o, squared,
                                                                                      errors);
    return hipGetLastError();
}

hipError_t launch_copy(void *dst, const void *src, size_t bytes, hipStream_t stream)
{
    const size_t count = (bytes + sizeof(uint4) - 1) / sizeof(uint4);

    copy<<<blocks_for(count, THREADS), THREADS, 0, stream>>>((uint4 *)dst, (const uint4 *)src,
                                                             count);
    return hipGetLastError();
}

hipError_t launch_cookbook(operands o, hipStream_t stream)
{
    void (*const kernels[])(operands) = {cookbook<uint8_t>, cookbook<uint16_t>, cookbook<uint32_t>,
                                         cookbook<uint64_t>, cookbook<uint4>};
    const dim3 blocks(limited_blocks(o.rows, COOKBOOK_SIDE), limited_blocks(o.cols, COOKBOOK_SIDE),
                      limited_blocks(o.batch, 1));
    void *arguments[] = {&o};

    return hipLaunchKernel((const void *)kernels[__builtin_ctzl(o.element_size)], blocks,
                           dim3(COOKBOOK_SIDE, COOKBOOK_SIDE), arguments, 0, stream);
}

hipError_t launch_empty(hipStream_t stream)
{
    void *no_arguments[] = {NULL};

    return hipLaunchKernel((const void *)empty, dim3(1), dim3(1), no_arguments, 0, stream);
}
