/* An aligned load or store of 8 or 16 bytes is indivisible, which rocPRIM's scans rely on. One
 * kernel keeps storing values whose words are equal, and another must never load a mixture. */
#include <unistd.h>

#include "gpu-test.h"

using two_words = unsigned __attribute__((ext_vector_type(2)));
using four_words = unsigned __attribute__((ext_vector_type(4)));

enum {
    THREADS = 32,
    ROUND = 256, /* accesses between two looks at the tally */
    /* On a busy host the kernels only take turns, and the loads see far fewer changes. */
    ENOUGH_CHANGES = 1000,
    FEWEST_CHANGES = 5,
    MOST_MILLISECONDS = 150,
};

enum path {
    BY_GLOBAL,
    BY_FLAT,
    BY_BUFFER,
    BY_SCALAR_LOAD,
};

template <typename T> using global_pointer = T __attribute__((address_space(1))) *;
template <typename T> using constant_pointer = const T __attribute__((address_space(4))) *;

__device__ two_words load_buffer(four_words, int, int,
                                 int) __asm("llvm.amdgcn.raw.buffer.load.v2i32");
__device__ four_words load_wide_buffer(four_words, int, int,
                                       int) __asm("llvm.amdgcn.raw.buffer.load.v4i32");
__device__ void store_buffer(two_words, four_words, int, int,
                             int) __asm("llvm.amdgcn.raw.buffer.store.v2i32");
__device__ void store_buffer(four_words, four_words, int, int,
                             int) __asm("llvm.amdgcn.raw.buffer.store.v4i32");

__device__ static four_words describe(const void *base)
{
#if defined(__GFX8__) || defined(__GFX9__)
    const unsigned raw_dwords = 0x00020000;
#else
    const unsigned raw_dwords = 0x31014000;
#endif
    uintptr_t address = reinterpret_cast<uintptr_t>(base);
    return {unsigned(address), unsigned(address >> 32), ~0U, raw_dwords};
}

/* After this the compiler knows neither the pointer's address space nor what is in memory. */
template <typename T> __device__ static T *hide(T *pointer)
{
    asm volatile("" : "+s"(pointer)::"memory");
    return pointer;
}

template <typename T> __device__ static T load(T *cells, unsigned index, path way)
{
    if (way == BY_GLOBAL)
        return ((global_pointer<T>)hide(cells))[index];
    if (way == BY_FLAT)
        return hide(cells)[index];
    if (way == BY_SCALAR_LOAD)
        return *(constant_pointer<T>)reinterpret_cast<uintptr_t>(hide(cells));
    if constexpr (sizeof(T) == 8)
        return load_buffer(describe(hide(cells)), int(index * sizeof(T)), 0, 0);
    else
        return load_wide_buffer(describe(hide(cells)), int(index * sizeof(T)), 0, 0);
}

template <typename T> __device__ static void store(T *cells, unsigned index, path way, T value)
{
    if (way == BY_FLAT)
        hide(cells)[index] = value;
    else if (way == BY_BUFFER)
        store_buffer(value, describe(hide(cells)), int(index * sizeof(T)), 0, 0);
    else
        ((global_pointer<T>)hide(cells))[index] = value;
}

struct tally {
    unsigned torn, changes, should_stop;
};

template <typename T>
__global__ void keep_storing(T *cells, unsigned spacing, path way, volatile tally *result)
{
    for (unsigned i = 1; i % ROUND != 0 || !result->should_stop; i++)
        store(cells, threadIdx.x * spacing, way, T(i));
}

template <typename T>
__global__ void keep_loading(T *cells, unsigned spacing, path way, volatile tally *result)
{
    unsigned changes = 0, previous = 0;
    for (unsigned i = 1; i % ROUND != 0 || !result->should_stop; i++) {
        T value = load(cells, threadIdx.x * spacing, way);
        for (unsigned word = 1; word < sizeof(T) / 4; word++)
            if (value[word] != value[0])
                result->torn = 1;
        changes += value[0] != previous;
        previous = value[0];
        if (i % ROUND == 0 && threadIdx.x == 0)
            result->changes = changes;
    }
}

/* Each stream has a host thread of its own. Returns whether the two kernels met. */
template <typename T>
static bool race(const hipStream_t *streams, unsigned spacing, path way, volatile tally *result)
{
    T *cells = shared_array<T>(THREADS * spacing + 1);
    result->changes = result->should_stop = 0;
    keep_storing<<<1, THREADS, 0, streams[0]>>>(cells, spacing, way, result);
    keep_loading<<<1, THREADS, 0, streams[1]>>>(cells, spacing, way, result);
    for (unsigned i = 0; i < MOST_MILLISECONDS && result->changes < ENOUGH_CHANGES; i++)
        usleep(1000);
    result->should_stop = 1;
    finish_kernels();
    return result->changes >= FEWEST_CHANGES;
}

template <typename T> static void test_path(const hipStream_t *streams, path way)
{
    static const char *const names[] = {"global", "flat", "buffer", "scalar"};
    static const unsigned spacings[] = {0, 1, 3}; /* one address, side by side, and scattered */
    tally *result = shared_array<tally>(1);
    bool raced = true;
    for (unsigned spacing : spacings)
        raced &= race<T>(streams, spacing, way, result);

    char name[64];
    snprintf(name, sizeof name, "%s accesses of %zu bytes never tear", names[way], sizeof(T));
    if (raced || result->torn)
        expect(!result->torn, "%s", name);
    else
        tap_skip(name, "the two kernels did not run at the same time");
}

int main(int argc, char **argv)
{
    start_test(argc, argv, "Races stores against loads, which must see each whole.");
    hipStream_t streams[2];
    for (hipStream_t &stream : streams)
        HIP_CHECK(hipStreamCreate(&stream));
    for (path way : {BY_GLOBAL, BY_FLAT, BY_BUFFER, BY_SCALAR_LOAD}) {
        test_path<two_words>(streams, way);
        test_path<four_words>(streams, way);
    }
    for (hipStream_t stream : streams)
        HIP_CHECK(hipStreamDestroy(stream));
    return sample_finish();
}
