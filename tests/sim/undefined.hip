/* Uses of undefined values, each with a mended twin, and right code that only comes near them.
 * "undefined bug" runs the first kind, and "undefined fixed" the others. Each case first prints its
 * name. */
#include "cases.h"

#include <stdint.h>

enum {
    THREADS = 128,
    HOLE = 71, /* the element that a bug leaves unwritten */
};

static void fetch(const void *device, size_t bytes)
{
    void *host = malloc(bytes);
    check(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost));
    free(host);
}

template <typename T> static void run_and_fetch(void (*kernel)(T *, int), bool bug)
{
    T *out = allocate_zeros<T>(THREADS);
    kernel<<<1, THREADS>>>(out, bug ? HOLE : -1);
    fetch(out, THREADS * sizeof(T));
}

/* For a bug that the kernel commits by itself. */
template <void (*KERNEL)(int *, int)> static void launched(bool bug)
{
    KERNEL<<<1, THREADS>>>(allocate_zeros<int>(2 * THREADS), bug ? HOLE : -1);
}

template <typename T, void (*KERNEL)(T *, int)> static void fetched(bool bug)
{
    run_and_fetch(KERNEL, bug);
}

/* Gives each thread the number of another, through shared memory in which one is missing. */
template <typename T> __device__ T mirrored(int hole)
{
    __shared__ T tile[THREADS];
    int t = int(threadIdx.x);
    if (t != hole)
        tile[t] = T(t);
    __syncthreads();
    return tile[THREADS - 1 - t]; /* bug: mirrored */
}

template <typename T> __global__ void store_result(T *out, int hole)
{
    out[threadIdx.x] = mirrored<T>(hole); /* bug: result */
}

template <typename T> __global__ void store_product(T *out, int hole)
{
    out[threadIdx.x] = mirrored<T>(hole) * out[threadIdx.x];
}

__global__ void store_comparison(int *out, int hole)
{
    out[threadIdx.x] = mirrored<int>(hole) < 5;
}

__global__ void index_by(int *out, int hole)
{
    out[threadIdx.x] = out[THREADS + (mirrored<int>(hole) & 63)]; /* bug: index */
}

/* Whatever the missing value is, one of the two bodies runs and the other is passed over. */
template <bool IS_EQUAL> __global__ void branch_on(int *out, int hole)
{
    if ((mirrored<int>(hole) == 12345) == IS_EQUAL)
        out[threadIdx.x] = 1;
}

__global__ void loop_on(int *out, int hole)
{
    __shared__ int count;
    if (threadIdx.x == 0 && hole < 0)
        count = 3;
    __syncthreads();
    for (int i = __builtin_amdgcn_readfirstlane(count) & 3; i > 0; i--)
        atomicAdd(out, 1);
}

struct alignas(16) quad {
    int each[4];
};

template <bool ADDS> __global__ void read_wide(quad *out, int hole)
{
    __shared__ quad tile[THREADS];
    int t = int(threadIdx.x);
    for (int i = 0; i < 4; i++)
        if (4 * t + i != hole)
            tile[t].each[i] = t;
    __syncthreads();
    quad value = tile[THREADS - 1 - t];
    if (ADDS)
        value.each[3] += value.each[0];
    out[t] = value;
}

__global__ void leave_half(int *out, int hole)
{
    __shared__ int tile[THREADS];
    if (hole < 0 || threadIdx.x < THREADS / 2)
        tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

/* The value passes through shared memory again, and through other lanes. */
__global__ void reduce(int *out, int hole)
{
    __shared__ int sums[THREADS];
    int sum = mirrored<int>(hole);
    for (int distance = 1; distance < 32; distance *= 2)
        sum += __shfl_xor(sum, distance);
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        *out = sums[0] + sums[32] + sums[64] + sums[96];
}

__global__ void count_in_shared(int *out, int hole)
{
    __shared__ int bins[THREADS];
    if (int(threadIdx.x) != hole)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[THREADS - 1 - threadIdx.x], 1);
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

static void to_pinned(bool bug)
{
    store_result<uint32_t><<<1, THREADS>>>(allocate_pinned<uint32_t>(THREADS), bug ? HOLE : -1);
}

template <typename T> __global__ void use_local(T *out, int hole)
{
    volatile T local[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (i != hole)
            local[i] = T(i);
    out[threadIdx.x] = local[threadIdx.x];
}

__global__ void shuffle_in_branch(int *out, int hole)
{
    int t = int(threadIdx.x);
    if (t != hole)
        out[t] = __shfl_xor(t, 1); /* bug: shuffle */
}

/* Its twin is written in full. */
template <typename T> static T *allocate_with_hole(bool bug)
{
    static const T zeros[THREADS] = {};
    T *data = allocate<T>(THREADS);
    check(hipMemset(data, 0, (HOLE + !bug) * sizeof(T)));
    check(hipMemcpy(data + HOLE + 1, zeros, (THREADS - HOLE - 1) * sizeof(T), hipMemcpyDefault));
    return data;
}

/* CASE only tells the kernels apart, since a bug is reported once for each. */
template <typename T, int CASE> __global__ void scale(T *data, T factor)
{
    data[threadIdx.x] = factor * data[threadIdx.x] + 1;
}

template <typename T> static void workspace(bool bug)
{
    T *data = allocate_with_hole<T>(bug);
    scale<T, 0><<<1, THREADS>>>(data, 3);
    fetch(data, THREADS * sizeof(T));
}

/* Neither the hole nor the result that it spoils is lost on the way. */
template <int DEVICE> static void copied(bool bug)
{
    size_t bytes = THREADS * sizeof(float);
    float *first = allocate_with_hole<float>(bug), *third = allocate_zeros<float>(THREADS);
    check(hipSetDevice(DEVICE));
    float *second = allocate_zeros<float>(THREADS);
    check(hipMemcpyPeer(second, DEVICE, first, 0, bytes));
    scale<float, 1 + DEVICE><<<1, THREADS>>>(second, 0);
    check(hipDeviceSynchronize());
    check(hipSetDevice(0));
    check(hipMemcpyPeer(third, 0, second, DEVICE, bytes));
    fetch(third, bytes);
}

__global__ void count_in_global(int *bins)
{
    atomicAdd(&bins[threadIdx.x], 1);
}

static void histogram(bool bug)
{
    int *bins = allocate_with_hole<int>(bug);
    count_in_global<<<2, THREADS>>>(bins);
    fetch(bins, THREADS * sizeof(int));
}

__global__ void follow_index(int *__restrict__ out, const int *__restrict__ indexes)
{
    out[indexes[HOLE] & 1] = 1;
}

static void uniform_index(bool bug)
{
    follow_index<<<1, 1>>>(allocate<int>(2), allocate_with_hole<int>(bug));
}

__device__ int variable[THREADS];

static void through_variable(bool bug)
{
    int *address, host[THREADS];
    check(hipGetSymbolAddress(reinterpret_cast<void **>(&address), HIP_SYMBOL(variable)));
    store_result<float><<<1, THREADS>>>(reinterpret_cast<float *>(address), bug ? HOLE : -1);
    check(hipMemcpyFromSymbol(host, HIP_SYMBOL(variable), sizeof host));
}

/* The rest are right. */

/* Unoptimised, malloc never returns under hip-sim on ROCm 5.2, and crashes clang 17. */
#ifdef __OPTIMIZE__
__global__ void use_heap(int *out, int hole)
{
    volatile int *own = threadIdx.x % 3 ? static_cast<int *>(malloc(24)) : nullptr;
    if (own) {
        own[1] = hole;
        out[threadIdx.x] = own[1];
        free(const_cast<int *>(own));
    }
}
#endif

/* The second round gets the memory in which the first has left a bad result. */
static void use_pool(bool)
{
    hipStream_t stream; /* ROCm 5.2 crashes on the null stream */
    check(hipStreamCreate(&stream));
    for (int hole : {int(HOLE), -1}) {
        int *data;
        check(hipMallocAsync(reinterpret_cast<void **>(&data), THREADS * sizeof(int), stream));
        store_result<int><<<1, THREADS, 0, stream>>>(data, hole);
        if (hole < 0)
            fetch(data, THREADS * sizeof(int));
        check(hipFreeAsync(data, stream));
    }
}

static void fetch_unwritten(bool)
{
    int *data = allocate_with_hole<int>(true), *copy = allocate<int>(THREADS);
    check(hipMemcpy(copy, data, THREADS * sizeof(int), hipMemcpyDeviceToDevice));
    fetch(copy, THREADS * sizeof(int));
}

__global__ void select_away(int *out, int hole)
{
    int value = mirrored<int>(HOLE);
    bool is_missing = THREADS - 1 - int(threadIdx.x) == HOLE;
    out[threadIdx.x] = is_missing ? hole : value * value + 1;
}

__global__ void mask_away(int *out, int hole)
{
    __shared__ uint32_t words[THREADS];
    reinterpret_cast<uint8_t *>(words)[4 * threadIdx.x + 1] = uint8_t(threadIdx.x);
    __syncthreads();
    uint32_t word = reinterpret_cast<volatile uint32_t *>(words)[THREADS - 1 - threadIdx.x];
    uint32_t shift = uint32_t(hole) & 8;
    if ((word & 0xff00) != 0x100)
        out[word >> shift & 0xff] = int(__byte_perm(word, 7, 0x4441) + (word << 16 >> 24));
}

template <typename First, typename Second> struct padded {
    First first;
    Second second;
};

template <typename T> __global__ void copy_padded(T *out, int hole)
{
    __shared__ T tile[THREADS];
    tile[threadIdx.x].first = 1;
    tile[threadIdx.x].second = hole < 0;
    __syncthreads();
    out[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

template <typename First, typename Second> static void padding(bool bug)
{
    using T = padded<First, Second>;
    run_and_fetch(copy_padded<T>, bug);
    copy_padded<T><<<1, THREADS>>>(allocate_pinned<T>(THREADS), -1);
}

__global__ void shuffle_and_drop(int *out, int hole)
{
    int t = int(threadIdx.x);
    if (t < HOLE) {
        int next = __shfl_down(t, 1);
        out[t] = t + 1 < HOLE ? next : hole;
    }
}

static void never_fetched(bool)
{
    int *out = allocate_zeros<int>(THREADS);
    store_result<int><<<1, THREADS>>>(out, HOLE);
    store_result<int><<<1, THREADS>>>(out, -1);
    fetch(out, THREADS * sizeof(int));
}

static const struct {
    const char *name;
    void (*run)(bool bug);
    bool has_bug;
} cases[] = {
    {"shared-1", fetched<uint8_t, store_result>, true},
    {"shared-2", fetched<int16_t, store_result>, true},
    {"shared-4", fetched<int, store_result>, true},
    {"shared-8", fetched<double, store_result>, true},
    {"shared-half", fetched<int, leave_half>, true},
    {"shared-wide", fetched<quad, read_wide<false>>, true},
    {"shared-wide-sum", fetched<quad, read_wide<true>>, true},
    {"shared-times-zero", fetched<float, store_product>, true},
    {"shared-comparison", fetched<int, store_comparison>, true},
    {"shared-reduction", fetched<int, reduce>, true},
    {"shared-atomic", fetched<int, count_in_shared>, true},
    {"pinned", to_pinned, true},
    {"address", launched<index_by>, true},
    {"branch-equal", launched<branch_on<true>>, true},
    {"branch-unequal", launched<branch_on<false>>, true},
    {"branch-loop", launched<loop_on>, true},
    {"private-1", fetched<uint8_t, use_local>, true},
    {"private-8", fetched<double, use_local>, true},
    {"shuffle", fetched<int, shuffle_in_branch>, true},
    {"global-1", workspace<uint8_t>, true},
    {"global-8", workspace<double>, true},
    {"global-copied", copied<0>, true},
    {"global-peer", copied<1>, true},
    {"global-atomic", histogram, true},
    {"global-uniform", uniform_index, true},
    {"variable", through_variable, true},
#ifdef __OPTIMIZE__
    {"heap", fetched<int, use_heap>, false},
#endif
    {"pool", use_pool, false},
    {"unwritten-fetched", fetch_unwritten, false},
    {"selected-away", fetched<int, select_away>, false},
    {"masked-away", fetched<int, mask_away>, false},
    {"padding-inside", padding<char, int>, false},
    {"padding-at-end", padding<double, int>, false},
    {"padding-long", padding<char, double>, false},
    {"shuffle-dropped", fetched<int, shuffle_and_drop>, false},
    {"overwritten", never_fetched, false},
};

int main(int argc, char **argv)
{
    bool bug = argc == 2 && strcmp(argv[1], "bug") == 0;
    if (!bug && (argc != 2 || strcmp(argv[1], "fixed") != 0)) {
        fprintf(stderr, "usage: undefined bug|fixed\n");
        return 2;
    }
    for (const auto &each : cases) {
        if (bug && !each.has_bug)
            continue;
        fprintf(stderr, "case %s\n", each.name);
        each.run(bug);
        check(hipGetLastError());
        check(hipDeviceSynchronize());
    }
    fprintf(stderr, "done\n");
    return 0;
}
