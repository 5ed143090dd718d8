/* Overruns of memory from malloc in a kernel, and from a pool. */
#include "twins.h"

/* clang 17 crashes on an unoptimised malloc in a kernel. */
#if defined __OPTIMIZE__ || __clang_major__ != 17
#define HAS_DEVICE_HEAP

/* Not on the stack, or the compiler would do without the heap. */
__device__ void *volatile block_of_thread[THREADS];

template <typename T> __device__ T *heap_array(int count)
{
    block_of_thread[threadIdx.x] = malloc(count * sizeof(T));
    return static_cast<T *>(block_of_thread[threadIdx.x]);
}

template <typename T> __global__ void fill_block(int first, int end)
{
    T *block = heap_array<T>(5);
    for (int i = first; i < end; i++)
        block[i] = T(i); /* bug: heap */
    free(block);
}

__global__ void use_freed_block(bool bug)
{
    int *block = heap_array<int>(100);
    if (bug)
        free(block_of_thread[threadIdx.x]);
    block[3] = 1; /* bug: heap */
    free(block);  /* bug: heap */
}

static void overrun_heap(bool bug)
{
    fill_block<char><<<1, 2>>>(0, 5 + bug);
    fill_block<int><<<1, 2>>>(-bug, 5);
    fill_block<double><<<1, 70>>>(0, 5 + bug);
    use_freed_block<<<1, 1>>>(bug);
}
#endif

__global__ void clear(char *bytes)
{
    bytes[threadIdx.x] = 0;
}

/* The pool serves all three requests with one block. */
static void overrun_pool(bool bug)
{
    hipStream_t stream;
    check(hipStreamCreate(&stream));
    for (int size : {int(THREADS), THREADS - 2, THREADS - 1}) {
        void *block;
        check(hipMallocAsync(&block, size, stream));
        clear<<<1, size + (bug && size == THREADS - 1), 0, stream>>>(static_cast<char *>(block));
        check(hipFreeAsync(block, stream));
    }
}
