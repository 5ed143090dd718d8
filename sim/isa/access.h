/* The steps that touch memory. No other code does on a kernel's behalf. */
#ifndef SIM_ACCESS_H
#define SIM_ACCESS_H

#include "wave/step.h"

/* How an instruction forms its addresses. Each adds the offset that the step is given. */
enum addressing {
    VIA_GLOBAL,  /* the rows LANE_ADDRESS and LANE_ADDRESS_HIGH, plus the scalar pair BASE */
    VIA_FLAT,    /* the same, but the result may mean shared or private memory */
    VIA_SHARED,  /* the row LANE_ADDRESS */
    VIA_SCRATCH, /* the row LANE_ADDRESS, plus the scalar BASE */
    VIA_BUFFER,  /* an index and an offset from LANE_ADDRESS on, DESCRIPTOR, and the scalar BASE */
    VIA_SCALAR,  /* the scalar pair BASE, plus the scalar SCALAR_OFFSET */
    ADDRESSINGS,
};

/* The sources of such a step. Its dst takes what is loaded. */
enum {
    LANE_ADDRESS = 0,
    SCALAR_OFFSET = 0,
    LANE_ADDRESS_HIGH = 1,
    DESCRIPTOR = 1,
    DATA = 2,
    BASE = 3,
};

enum {
    WIDEST_ACCESS = 16, /* of one lane, in bytes */
};

/* A buffer at address 0 with swizzling on, which is how buffer instructions mean private memory. */
#define PRIVATE_BUFFER_DESCRIPTOR (UINT64_C(1) << 63)

/* NULL if there is no such access of that size. */
step_function *access_step(const struct access_type *access);

/* The step that shows the access to the observers, or NULL if none of them would want it. */
step_function *showing_step(const struct access_type *access);
/* The same for the step that tells them that it is done. */
step_function *following_step(const struct access_type *access);

typedef uint64_t combine_function(uint64_t old, uint64_t data, uint64_t second);

struct atomic {
    const char *names;
    combine_function *combine;
    unsigned bytes;
    bool has_second;
    /* Only for single precision: what to use for each value of the mode's field for denormals. */
    combine_function *const *flushing;
};

/* Takes the name without its prefix or "_rtn": "add_u32", "umax_x2". */
const struct atomic *find_atomic(const char *name);
/* Fills in what follows from the access's atomic. */
void describe_atomic(struct access_type *access);
combine_function *flushing_combine(const struct atomic *atomic, const struct wave *wave,
                                   bool is_global);

INLINE uint64_t global_base(struct wave *wave, const struct step *step)
{
    return scalar_pair(words_at(wave, step->src[BASE])) + step->given.offset;
}

INLINE uint64_t global_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return join_words(words_at(wave, step->src[LANE_ADDRESS])[lane],
                      words_at(wave, step->src[LANE_ADDRESS_HIGH])[lane]) +
           global_base(wave, step);
}

INLINE uint32_t shared_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return words_at(wave, step->src[LANE_ADDRESS])[lane] + (uint32_t)step->given.offset;
}

INLINE bool is_private_buffer(struct wave *wave, const struct step *step)
{
    return scalar_pair(words_at(wave, step->src[DESCRIPTOR])) == PRIVATE_BUFFER_DESCRIPTOR &&
           !step->access.has_index;
}

/* What a scratch instruction, or one on the private buffer, adds to LANE_ADDRESS. */
INLINE uint32_t private_base(struct wave *wave, const struct step *step)
{
    uint32_t base = *words_at(wave, step->src[BASE]);
    /* A buffer's scalar offset counts the bytes of all lanes. */
    if (step->access.addressing == VIA_BUFFER)
        base >>= __builtin_ctz(wave->lanes);
    return base + (uint32_t)step->given.offset;
}

/* The hardware drops the low bits of each part before it adds them. */
INLINE uint64_t scalar_address(struct wave *wave, const struct step *step, uint64_t bytes)
{
    uint64_t kept = -MIN(bytes, 4);
    return (scalar_pair(words_at(wave, step->src[BASE])) & kept) + (step->given.offset & kept) +
           (*words_at(wave, step->src[SCALAR_OFFSET]) & kept);
}

/* The lanes whose address is the same as the leader's. */
INLINE uint64_t lanes_like(const struct wave *wave, const uint32_t *low, const uint32_t *high,
                           size_t leader)
{
    uint64_t lanes = 0;
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
        uint32_t half = 0;
        for (size_t i = 0; i < HALF_WAVE; i++)
            half |= lane_bits[i] & -(uint32_t)((low[first + i] == low[leader]) &
                                               (high[first + i] == high[leader]));
        lanes |= (uint64_t)half << first;
    }
    return lanes;
}

INLINE bool in_aperture(uint64_t address, uint64_t aperture)
{
    return address >> 32 == aperture >> 32;
}

#endif
