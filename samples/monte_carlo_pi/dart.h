/* Compiled for the GPU and, as C, for the host, so that both throw the very same darts. */
#ifndef DART_H
#define DART_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define ON_BOTH __host__ __device__
#else
#define ON_BOTH
#endif

/* The n-th number of the generator SplitMix64, which needs none of those before it. */
static inline ON_BOTH uint64_t random_bits(uint64_t n)
{
    uint64_t bits = (n + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Whether the n-th dart, thrown at a square of side 2^31, lands in the quarter circle. */
static inline ON_BOTH bool dart_hits(uint64_t n)
{
    uint64_t bits = random_bits(n);
    uint64_t x = bits >> 33, y = bits & 0x7fffffff;
    return x * x + y * y < (uint64_t)1 << 62;
}

#endif
