/* Atomics, and accesses to each address space. */
#include "../gpu-test.h"

enum {
    BLOCKS = 40,
    THREADS = 96,
    ALL = BLOCKS * THREADS,
};

/* Like shared_array, but coarse-grained: a GPU drops most atomics in fine-grained host memory. */
template <typename T> static T *array_for_atomics(size_t count)
{
    void *memory;
    HIP_CHECK(hipHostMalloc(&memory, count * sizeof(T), hipHostMallocNonCoherent));
    return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

template <typename T> struct totals {
    T sum, lowest, highest, swapped, by_compare, swapped_out;
};

template <typename T> __device__ static void update(totals<T> *to, T value)
{
    atomicAdd(&to->sum, value);
    __atomic_fetch_min(&to->lowest, value, __ATOMIC_RELAXED);
    __atomic_fetch_max(&to->highest, value, __ATOMIC_RELAXED);
    atomicAdd(&to->swapped_out, atomicExch(&to->swapped, value));
    for (T seen = 0, old; (old = atomicCAS(&to->by_compare, seen, seen + value)) != seen;)
        seen = old;
}

template <typename T> __global__ void update_both(totals<T> *global, totals<T> *copy_of_shared)
{
    __shared__ totals<T> shared;
    if (threadIdx.x == 0)
        shared = {};
    __syncthreads();
    update(global, T(threadIdx.x) - 5);
    update(&shared, T(threadIdx.x) - 5);
    __syncthreads();
    if (threadIdx.x == 0 && blockIdx.x == 0)
        *copy_of_shared = shared;
}

template <typename T> static bool adds_up(const totals<T> &actual, int blocks)
{
    T sum = T(blocks) * THREADS * (THREADS - 11) / 2;
    bool is_signed = T(-1) < T(1);
    return actual.sum == sum && actual.by_compare == sum &&
           actual.swapped + actual.swapped_out == sum && actual.lowest == T(is_signed ? -5 : 0) &&
           actual.highest == T(is_signed ? THREADS - 6 : -1);
}

template <typename T> static void test_atomics(const char *type)
{
    totals<T> *results = array_for_atomics<totals<T>>(2);
    update_both<<<BLOCKS, THREADS>>>(&results[0], &results[1]);
    finish_kernels();
    expect(adds_up(results[0], BLOCKS), "global atomics on %s", type);
    expect(adds_up(results[1], 1), "shared atomics on %s", type);
}

__global__ void other_atomics(unsigned *words, float *single, double *twofold)
{
    __shared__ float shared;
    shared = 0;
    __syncthreads();
    atomicAdd(&shared, 0.5F);
    __syncthreads();
    atomicAdd(single, shared);
    atomicAdd(twofold, 0.25);
    atomicInc(&words[0], 6);
    atomicDec(&words[1], 6);
    atomicOr(&words[2], 1U << threadIdx.x % 20);
    atomicXor(&words[3], blockIdx.x == 0 ? threadIdx.x + 1 : 0);
    atomicSub(&words[4], 1);
}

static void test_other_atomics()
{
    unsigned *words = array_for_atomics<unsigned>(5);
    float *single = array_for_atomics<float>(1);
    double *twofold = array_for_atomics<double>(1);
    other_atomics<<<BLOCKS, THREADS>>>(words, single, twofold);
    const unsigned expected[] = {ALL % 7, 7 - ALL % 7, (1U << 20) - 1, THREADS, 0U - ALL};
    expect_each(words, 5, "wrapping and bitwise atomics", [&](unsigned i) { return expected[i]; });
    expect(*single == 0.5F * THREADS * ALL && *twofold == 0.25 * ALL, "atomic sums of reals");
}

/* One thread offers a NaN, which must lose. */
__global__ void find_extremes(float *extremes)
{
    __shared__ float lowest, highest;
    lowest = highest = 0;
    __syncthreads();
    float value = threadIdx.x == 7 ? NAN : float(threadIdx.x) - 5;
#if __clang_major__ >= 21 /* HIP's own functions loop on a compare-and-swap */
    __hip_atomic_fetch_min(&lowest, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __hip_atomic_fetch_max(&highest, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
#else
    atomicMin(&lowest, value);
    atomicMax(&highest, value);
#endif
    __syncthreads();
    extremes[0] = lowest;
    extremes[1] = highest;
}

struct __attribute__((packed)) misaligned {
    char pad;
    uint32_t words[3];
};

__device__ __attribute__((noinline)) static void store_through(misaligned *to, uint32_t value)
{
    *to = {0, {value, value << 8, value << 16}};
}

__device__ __attribute__((noinline)) static uint32_t load_through(const misaligned *from)
{
    return from->words[0] + from->words[1] + from->words[2];
}

/* Neighbouring lanes of one access point into different address spaces. */
__global__ void use_flat_pointers(uint32_t *results, misaligned *global)
{
    __shared__ misaligned shared[THREADS];
    misaligned local[4];
    unsigned t = threadIdx.x;
    misaligned *pointer = t % 3 == 0 ? &global[t] : t % 3 == 1 ? &shared[t] : &local[t % 4];
    store_through(pointer, t);
    results[t] = load_through(pointer);
}

template <typename T> __global__ void reverse_through_shared(T *data)
{
    __shared__ T tile[THREADS];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

template <typename T> static void test_width()
{
    unsigned char *bytes = shared_array<unsigned char>(THREADS * sizeof(T));
    for (unsigned i = 0; i < THREADS * sizeof(T); i++)
        bytes[i] = i % 251;
    reverse_through_shared<<<1, THREADS>>>(reinterpret_cast<T *>(bytes));
    char name[64];
    snprintf(name, sizeof name, "elements of %zu bytes pass through shared memory", sizeof(T));
    expect_each(bytes, THREADS * sizeof(T), name, [](unsigned i) {
        return ((THREADS - 1 - i / sizeof(T)) * sizeof(T) + i % sizeof(T)) % 251;
    });
}

/* The compiler keeps this in registers, and indexes them. */
__global__ void index_registers(int *results, unsigned uniform)
{
    using vector = int __attribute__((ext_vector_type(32)));
    vector values;
    for (int i = 0; i < 32; i++)
        values[i] = results[threadIdx.x] + i;
    values[uniform] = -1;
    results[threadIdx.x] = values[threadIdx.x % 32];
}

/* Between pinned and pitched memory, the runtime uses the copy engine's rectangle packet. */
static void test_pitched_copies()
{
    const unsigned width = 300, height = 7;
    unsigned char *in = shared_array<unsigned char>(width * height);
    unsigned char *out = shared_array<unsigned char>(width * height);
    for (unsigned i = 0; i < width * height; i++)
        in[i] = i % 251;

    char *pitched;
    size_t pitch;
    HIP_CHECK(hipMallocPitch(reinterpret_cast<void **>(&pitched), &pitch, width, height));
    HIP_CHECK(hipMemcpy2D(pitched, pitch, in, width, width, height, hipMemcpyHostToDevice));
    HIP_CHECK(hipMemcpy2D(out, width, pitched + pitch + 4, pitch, width - 4, height - 1,
                          hipMemcpyDeviceToHost));
    expect_each(out, width * (height - 1), "rectangles are copied to and from pitched memory",
                [=](unsigned i) { return i % width < width - 4 ? (i + width + 4) % 251 : 0; });
}

void test_memory()
{
    /* ROCm has no images on gfx94x, and so no hipMallocPitch. */
    if (!strstr(sample_device()->gcnArchName, "gfx94"))
        test_pitched_copies();
    test_atomics<int>("int");
    test_atomics<unsigned long long>("unsigned long long");
    test_other_atomics();
    float *extremes = shared_array<float>(2);
    find_extremes<<<1, THREADS>>>(extremes);
    expect_each(extremes, 2, "atomic extremes of floats",
                [](unsigned i) { return i ? THREADS - 6 : -5; });
    test_width<char>();
    test_width<short>();
    test_width<double>();
    test_width<uint3>();
    test_width<uint4>();

    uint32_t *sums = shared_array<uint32_t>(THREADS);
    use_flat_pointers<<<1, THREADS>>>(sums, shared_array<misaligned>(THREADS));
    expect_each(sums, THREADS, "flat pointers reach each space",
                [](unsigned t) { return t * 0x10101; });

    int *picked = shared_array<int>(THREADS);
    index_registers<<<1, THREADS>>>(picked, 9);
    expect_each(picked, THREADS, "registers can be indexed",
                [](unsigned t) { return t % 32 == 9 ? -1 : int(t % 32); });
}
