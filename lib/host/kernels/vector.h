/* SPDX-License-Identifier: MIT */
/* Wide memory accesses, for the kernels. */
#ifndef HIPS_KERNELS_VECTOR_H
#define HIPS_KERNELS_VECTOR_H

#include <hip/hip_runtime.h>

#include "../plan.h"

#define DEVICE static __device__ __forceinline__

/* Caps a kernel's registers: on NVIDIA, so that two blocks of this size run side by side. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
#define LEAN_BLOCKS_OF(threads) __launch_bounds__(threads) /* Turing holds only 1024 threads */
#else
#define LEAN_BLOCKS_OF(threads) __launch_bounds__(threads, 2)
#endif

/* Elements that move in one access. */
template <typename T, int N> struct alignas(N * sizeof(T)) pack {
    T at[N];
};

typedef pack<uint32_t, VECTOR_BYTES / sizeof(uint32_t)> vector;

template <typename T> constexpr int PER_VECTOR = VECTOR_BYTES / sizeof(T);

template <typename T> DEVICE T least(T a, T b)
{
    return a < b ? a : b;
}

template <typename T> DEVICE T most(T a, T b)
{
    return a > b ? a : b;
}

DEVICE uint32_t misalignment(const char *address, uint32_t mask)
{
    return (uint32_t)(uintptr_t)address & mask;
}

/*
 * A tile's rows end anywhere, and its neighbour soon wants what follows. NVIDIA's L2 cache can be
 * told to fetch that in the same visit to memory.
 */
template <typename T> DEVICE vector load_tile_vector(const char *address)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    vector v;

    asm("ld.global.L2::%5B.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(v.at[0]), "=r"(v.at[1]), "=r"(v.at[2]), "=r"(v.at[3])
        : "l"(address), "n"(sizeof(T) >= 4 ? 256 : 128));
    return v;
#elif defined(__HIP_PLATFORM_AMD__)
    /* For gfx8, clang splits the load of a struct in two. */
    typedef uint32_t native __attribute__((vector_size(VECTOR_BYTES)));
    const native words = *(const native *)address;

    return {{words[0], words[1], words[2], words[3]}};
#else
    return *(const vector *)address;
#endif
}

/*
 * In place, a vector at a tile's edge has bytes that another block is writing. They are thrown
 * away, but a plain load of them is still a race, which hip-sim --check would report to our users.
 */
#ifdef __HIP_PLATFORM_AMD__
#define NEEDS_ATOMIC_EDGES true
#else
#define NEEDS_ATOMIC_EDGES false
#endif

template <typename T> DEVICE T load_beside_writers(const T *address)
{
#if NEEDS_ATOMIC_EDGES
    T value;

    if constexpr (sizeof(T) <= sizeof(uint64_t)) {
        __atomic_load(address, &value, __ATOMIC_RELAXED);
    } else {
        const uint64_t halves[] = {load_beside_writers((const uint64_t *)address),
                                   load_beside_writers((const uint64_t *)address + 1)};
        __builtin_memcpy(&value, halves, sizeof(value));
    }
    return value;
#else
    return *address;
#endif
}

/* Compilers split an access to small elements, so those move as whole words. */
template <typename T, int N> DEVICE pack<T, N> load_pack(const char *address)
{
    if constexpr (sizeof(T) >= sizeof(uint32_t) || N == 1) {
        return *(const pack<T, N> *)address;
    } else {
        const auto words = *(const pack<uint32_t, N * sizeof(T) / sizeof(uint32_t)> *)address;
        pack<T, N> elements;

        __builtin_memcpy(&elements, &words, sizeof(words));
        return elements;
    }
}

template <typename T, int N> DEVICE void store_pack(char *address, pack<T, N> elements)
{
    vector words = {};

    __builtin_memcpy(&words, &elements, sizeof(elements));
    if constexpr (sizeof(elements) == 16)
        *(uint4 *)address = make_uint4(words.at[0], words.at[1], words.at[2], words.at[3]);
    else if constexpr (sizeof(elements) == 8)
        *(uint2 *)address = make_uint2(words.at[0], words.at[1]);
    else if constexpr (sizeof(elements) == 4)
        *(uint32_t *)address = words.at[0];
    else
        *(pack<T, N> *)address = elements;
}

#endif
