/* The steps that touch memory. No other code does on a kernel's behalf.
 *
 * Their operands: dst takes what is loaded, and src[2] holds what is stored. An atomic's second
 * operand is mask_dst. The value is a constant offset, added to
 *   global, flat: the rows src[0] (low word) and src[1] (high word), plus the scalar pair src[3]
 *   shared:       the row src[0]
 *   private:      the row src[0], plus the scalar src[3]
 *   buffer:       the rows at src[0] (index, offset), the descriptor src[1], and the scalar src[3]
 *   scalar:       the scalar pair src[3], plus the scalar src[0]
 */
#ifndef SIM_ACCESS_H
#define SIM_ACCESS_H

#include "isa/step.h"

enum space {
    GLOBAL,
    FLAT,
    SHARED,
    PRIVATE,
    BUFFER,
    SCALAR,
    SPACES,
};

/* NULL if the space has no access of that size. */
step_function *access_step(enum space space, const struct access *access);

struct atomic {
    const char *names;
    uint64_t (*combine)(uint64_t old, uint64_t data, uint64_t second);
    unsigned bytes;
    bool has_second;
};

/* Takes the name without its prefix or "_rtn": "add_u32", "umax_x2". */
const struct atomic *find_atomic(const char *name);
bool atomic_uses_old_value(const struct atomic *atomic);
bool atomic_compares(const struct atomic *atomic);

INLINE uint64_t global_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return join_words(at(wave, step->src[0])[lane], at(wave, step->src[1])[lane]) +
           scalar_pair(at(wave, step->src[3])) + step->value;
}

INLINE uint32_t shared_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return at(wave, step->src[0])[lane] + (uint32_t)step->value;
}

/* Lanes are tried in runs of this many, which suits the rows of square blocks too. */
#define RUN 16U
#define WHOLE_RUN UINT64_C(0xffff)

INLINE bool has_whole_run(uint64_t lanes, size_t first)
{
    return (lanes >> first & WHOLE_RUN) == WHOLE_RUN;
}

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

static inline const char *access_verb(const struct step *step)
{
    static const char *const verbs[] = {[LOAD] = "read", [STORE] = "write", [ATOMIC] = "atomic"};
    return verbs[step->access.direction];
}

#endif
