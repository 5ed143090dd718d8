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

extern step_function *const access_steps[SPACES];

struct atomic {
    const char *names;
    uint64_t (*combine)(uint64_t old, uint64_t data, uint64_t second);
    unsigned bytes;
    bool has_second;
};

/* Takes the name without its prefix or "_rtn": "add_u32", "umax_x2". */
const struct atomic *find_atomic(const char *name);
bool atomic_uses_old_value(const struct atomic *atomic);

INLINE uint64_t global_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return join_words(at(wave, step->src[0])[lane], at(wave, step->src[1])[lane]) +
           scalar_pair(at(wave, step->src[3])) + step->value;
}

INLINE uint32_t shared_address(struct wave *wave, const struct step *step, uint64_t lane)
{
    return at(wave, step->src[0])[lane] + (uint32_t)step->value;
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
