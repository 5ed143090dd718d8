/* Usage: arrays bug|mended
 * Runs over the ends of arrays that lie side by side, or stays inside them. The tests find a line
 * by the comment that names it. */
#include "../cases.h"

enum {
    LENGTH = 64,
};

__device__ int first[LENGTH], second[LENGTH], third[LENGTH];
__device__ struct point {
    short x, y;
} points[3];
__device__ int beyond_points[LENGTH];

__global__ void in_device(unsigned shift)
{
    first[threadIdx.x] = 1;
    second[threadIdx.x + shift] = 2; /* line: device */
}

__global__ void before_device(int shift, int *out)
{
    for (int i = -shift; i < LENGTH; i += 1 + int(threadIdx.x))
        *out += second[i] + third[0];
}

__device__ void set(point *each)
{
    each->y = 1;
}

__global__ void between_variables(unsigned shift)
{
    set(points + 2 + shift);
    beyond_points[0] = 1;
}

template <typename T> __global__ void in_shared(unsigned shift, T *out)
{
    __shared__ T tile[4][LENGTH / 4], rest[LENGTH / 2];
    unsigned t = threadIdx.x + shift;
    tile[t / 16][t % 16] = T(1); /* line: shared */
    __syncthreads();
    rest[threadIdx.x / 2] = T(2);
    __syncthreads();
    out[threadIdx.x] = rest[threadIdx.x / 2] + tile[3 - threadIdx.x / 16][threadIdx.x % 16];
}

__device__ __forceinline__ int *scratch()
{
    __shared__ int words[LENGTH / 4];
    words[threadIdx.x % 2] = 0;
    return words;
}

/* Nothing tells which of the two comes first. */
__global__ void in_equal_shared(unsigned shift, int *out)
{
    __shared__ int left[LENGTH], right[LENGTH];
    int *last = scratch();
    left[threadIdx.x] = right[threadIdx.x] = 0;
    __syncthreads();
    left[threadIdx.x + shift] += 1;
    __syncthreads();
    out[threadIdx.x] = left[threadIdx.x ^ 1] + right[threadIdx.x ^ 2] + last[threadIdx.x % 2];
}

/* Whichever way a pair is laid out, the overrun of one of the two stays in the frame. */
template <typename T> __device__ __attribute__((noinline)) void in_function(uint2 shifts)
{
    [[maybe_unused]] volatile T low[LENGTH], high[LENGTH];
    low[threadIdx.x + shifts.x] = 1;
    high[threadIdx.x + shifts.y] = 1;
}

template <typename T> __global__ void in_local(uint2 shifts, T *out)
{
    volatile T own[LENGTH], spare[LENGTH];
    own[threadIdx.x] = 0;
    spare[threadIdx.x] = 0;
    out[threadIdx.x] = own[threadIdx.x + shifts.x];
    out[threadIdx.x] = spare[threadIdx.x + shifts.y];
    in_function<T>(shifts); /* line: call */
}

/* These only look like overruns. */
__device__ int pick(const int *first, unsigned index)
{
    return first[index];
}

struct view {
    const int *second;

    __device__ int at(unsigned index) const
    {
        return second[index];
    }
};

__device__ int *rows[2];

__global__ void innocent(int *out)
{
    __shared__ int a[LENGTH / 2], b[LENGTH / 2];
    unsigned t = threadIdx.x;
    /* The optimiser merges the two stores. Without it, clang 17 miscompiles such branches. */
#ifdef __OPTIMIZE__
    if (t < LENGTH / 2)
        a[t] = 1;
    else
        b[t - LENGTH / 2] = 1;
#else
    a[t / 2] = b[t / 2] = 1;
#endif
    rows[0] = first;
    rows[1] = second;
    __syncthreads();
    int sum = a[t / 2] + b[t / 2] + rows[t % 2][0];
    sum += pick(rows[t % 2], t) + view{rows[t % 2]}.at(t);
    out[t] = sum + a[(t + 1) % (LENGTH / 2)];
}

/* The compiler puts the smaller array first, because a function names it. Without optimisation,
 * some put it into every kernel, whose layout is then unknown. */
__global__ void reordered([[maybe_unused]] int *out)
{
#ifdef __OPTIMIZE__
    __shared__ int large[LENGTH], small[LENGTH / 4];
    auto clear = [](unsigned index) __attribute__((noinline))
    {
        small[index] = 0;
    };
    large[threadIdx.x] = 1;
    clear(threadIdx.x / 4);
    __syncthreads();
    out[threadIdx.x] = large[threadIdx.x ^ 1] + small[threadIdx.x / 4];
#endif
}

int main(int argc, char **argv)
{
    unsigned shift = argc == 2 && strcmp(argv[1], "bug") == 0;
    in_device<<<1, LENGTH>>>(shift);
    before_device<<<1, 1>>>(int(shift), allocate_zeros<int>(1));
    between_variables<<<1, 1>>>(shift);
    in_shared<<<1, LENGTH>>>(shift, allocate<char>(LENGTH));
    in_shared<<<1, LENGTH>>>(shift, allocate<double>(LENGTH));
    in_equal_shared<<<1, LENGTH>>>(shift, allocate<int>(LENGTH));
    for (uint2 shifts : {uint2(shift, 0), uint2(0, shift)}) {
        in_local<<<1, LENGTH>>>(shifts, allocate<short>(LENGTH));
        in_local<<<1, LENGTH>>>(shifts, allocate<long>(LENGTH));
    }
    innocent<<<1, LENGTH>>>(allocate<int>(LENGTH));
    reordered<<<1, LENGTH>>>(allocate<int>(LENGTH));
    check(hipDeviceSynchronize());
    puts("done");
    return 0;
}
