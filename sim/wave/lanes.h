/* Loops over a wave's lanes that the compiler turns into the host's vector instructions. */
#ifndef SIM_LANES_H
#define SIM_LANES_H

#include "wave/wave.h"

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "hip-sim needs exact arithmetic: take -Ofast and -ffast-math out of CC"
#endif

/* Compiles a function for each level of vector instructions. The loader picks one. */
#ifndef VECTORISED
#if defined(__x86_64__) && __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
#endif

/* Conditions in loops over lanes are joined with & and |, since a branch would not vectorise. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wbitwise-conditional-parentheses"
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t scalar_pair(const uint32_t *words)
{
    /* One wide load would stall on the narrow stores that have just written the words. */
    const volatile uint32_t *each = words;
    return join_words(each[0], each[1]);
}

INLINE uint64_t active_lanes(const struct wave *wave)
{
    return wave->lanes == HALF_WAVE ? wave->s[SLOT_EXEC] : scalar_pair(&wave->s[SLOT_EXEC]);
}

/* False for a number past the last lane. */
INLINE bool has_lane(uint64_t mask, uint64_t lane)
{
    return lane < MAX_LANES && mask >> lane & 1;
}

/* Lane 0 if none is active. */
INLINE unsigned first_active_lane(const struct wave *wave)
{
    uint64_t active = active_lanes(wave);
    return active ? (unsigned)__builtin_ctzll(active) : 0;
}

#define FOR_LANES_IN(mask, lane)                                                                   \
    for (uint64_t left = (mask), lane; left && ((lane) = (uint64_t)__builtin_ctzll(left), true);   \
         left &= left - 1)

/* A fixed-length loop, which the compiler turns into vector instructions. */
#define FOR_HALF_WAVE(i) _Pragma("omp simd simdlen(32)") for (size_t i = 0; (i) < HALF_WAVE; (i)++)

#define BIT(i) (1U << (i))
#define FOUR_BITS(i) BIT(i), BIT((i) + 1), BIT((i) + 2), BIT((i) + 3)

/* A table, since older vector units cannot shift each lane by its own amount. */
static _Alignas(64) const uint32_t lane_bits[HALF_WAVE] = {
    FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28),
};

typedef uint32_t unaligned_word __attribute__((aligned(1)));

INLINE void copy_half(unaligned_word *to, const unaligned_word *from)
{
    FOR_HALF_WAVE (i)
        to[i] = from[i];
}

/* A run is this many neighbouring lanes. Where their addresses are neighbours too, as in a row of
 * a square block, they can be served at once. */
#define RUN 16U
#define WHOLE_RUN UINT64_C(0xffff)

INLINE bool has_whole_run(uint64_t lanes, size_t first)
{
    return (lanes >> first & WHOLE_RUN) == WHOLE_RUN;
}

/* Takes the low and the high words of a run's addresses. */
INLINE bool is_evenly_spaced(const uint32_t *low, const uint32_t *high, bool has_high,
                             uint32_t stride)
{
    uint32_t differences = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < RUN; i++)
        differences |=
            (low[i] ^ (low[0] + stride * (uint32_t)i)) | (has_high ? high[i] ^ high[0] : 0);
    return differences == 0 && low[RUN - 1] >= low[0];
}

#endif
