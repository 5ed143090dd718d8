/* Each instruction is translated once into a few steps. A step does one simple thing to a whole
 * wave, then calls the next. */
#ifndef SIM_STEP_H
#define SIM_STEP_H

#include "isa/wave.h"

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

/* Where an operand is: an offset into the wave, or the address of a constant. No constant lies at
 * an address as low as a wave's size. */
typedef uintptr_t place;

#define SCALAR_PLACE(slot) (offsetof(struct wave, s) + (slot) * sizeof(uint32_t))
#define VECTOR_PLACE(index) (offsetof(struct wave, v) + (index) * sizeof(row))

struct step;

/* Returns the step to jump to, or NULL if the wave has stopped. */
typedef const struct step *step_function(struct wave *wave, const struct step *step);

enum direction {
    LOAD,
    STORE,
    ATOMIC,
};

struct access {
    uint8_t direction, bytes, window_slot;
    bool is_signed, is_flat, polls, has_index, has_offset;
    const struct atomic *atomic;
};

struct step {
    step_function *run;
    place dst, mask_dst, src[4];
    uint64_t value;
    union {
        struct access access;
        const struct step *_Atomic target; /* of a branch, once it has been taken */
        const char *refusal;
    };
    uint64_t pc;
};

#define STEP(name) const struct step *name(struct wave *wave, const struct step *step)

/* A tail call. Where the compiler makes it a real one, the end of the block bounds the depth. */
INLINE STEP(proceed)
{
    return step[1].run(wave, step + 1);
}

INLINE const struct step *stop_wave(struct wave *wave, enum wave_state state,
                                    const struct step *resume)
{
    wave->state = state;
    wave->resume = resume;
    return NULL;
}

INLINE uint32_t *at(struct wave *wave, place where)
{
    return (uint32_t *)(where < sizeof *wave ? (uintptr_t)wave + where : where);
}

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

INLINE void store_lane_mask(struct wave *wave, place where, uint64_t mask)
{
    if (wave->lanes == HALF_WAVE)
        *at(wave, where) = (uint32_t)mask;
    else
        memcpy(at(wave, where), &mask, sizeof mask);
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

#endif
