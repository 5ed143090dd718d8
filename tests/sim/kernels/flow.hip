/* Calls, grids, and waves that wait for one another. */
#include "../gpu-test.h"

__host__ __device__ static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__host__ __device__ static int negate(int n)
{
    return -n;
}

__device__ int (*functions[])(int) = {fibonacci, negate};

__global__ void call_through_pointers(int *results)
{
    results[threadIdx.x] = functions[threadIdx.x / 3 % 2](int(threadIdx.x % 11));
}

__global__ void mark_place(unsigned *places)
{
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned place = block * blockDim.x * blockDim.y * blockDim.z + thread;
    atomicAdd(&places[place], place + 1);
}

/* The first block cannot end until the last one has run. */
__global__ void wait_for_next_block(volatile unsigned *counts)
{
    if (threadIdx.x == 0) {
        while (blockIdx.x + 1 < gridDim.x && counts[blockIdx.x + 1] == 0)
            continue;
        counts[blockIdx.x] = gridDim.x - blockIdx.x;
    }
}

__global__ void count_under_lock(unsigned *lock, volatile unsigned *count)
{
    if (threadIdx.x % warpSize == 0) {
        while (atomicCAS(lock, 0, 1) != 0)
            continue;
        __threadfence();
        *count = *count + 1;
        __threadfence();
        atomicExch(lock, 0);
    }
}

__global__ void wait_for_host(volatile unsigned *flags)
{
    flags[0] = 1;
    __threadfence_system();
    while (flags[1] == 0)
        continue;
    flags[2] = 1;
}

__global__ void wait_for_clock(unsigned *ticked)
{
    long long start = clock64();
    while (clock64() == start)
        continue;
    *ticked = 1;
}

static void test_waiting()
{
    const unsigned blocks = 8;
    unsigned *counts = shared_array<unsigned>(blocks);
    wait_for_next_block<<<blocks, 64>>>(counts);
    expect_each(counts, blocks, "blocks wait for later ones",
                [](unsigned i) { return blocks - i; });

    unsigned *lock = shared_array<unsigned>(2);
    count_under_lock<<<50, 256>>>(&lock[0], &lock[1]);
    finish_kernels();
    expect(lock[1] == 50U * 256 / sample_device()->warpSize, "a spin lock excludes other waves");

    unsigned *ticked = shared_array<unsigned>(1);
    wait_for_clock<<<1, 1>>>(ticked);
    expect_each(ticked, 1, "the clock moves on", [](unsigned) { return 1; });

    unsigned *flags = shared_array<unsigned>(3);
    wait_for_host<<<1, 1>>>(flags);
    while (__atomic_load_n(&flags[0], __ATOMIC_ACQUIRE) == 0)
        (void)hipStreamQuery(nullptr);
    __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
    (void)hipGetLastError();
    expect_each(flags, 3, "a kernel talks with the host", [](unsigned) { return 1; });
}

void test_flow()
{
    int *results = shared_array<int>(100);
    call_through_pointers<<<1, 100>>>(results);
    expect_each(results, 100, "lanes call different functions, and recurse",
                [](unsigned t) { return (t / 3 % 2 ? negate : fibonacci)(int(t % 11)); });

    const unsigned count = 3 * 5 * 2 * 7 * 3 * 5;
    unsigned *places = shared_array<unsigned>(count);
    mark_place<<<dim3(3, 5, 2), dim3(7, 3, 5)>>>(places);
    expect_each(places, count, "each thread of a 3D grid runs once",
                [](unsigned i) { return i + 1; });
    test_waiting();
}
