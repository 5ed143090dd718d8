/* The orders of --seed. POSIX fixes the generator, so a seed means the same everywhere. */
#ifndef SIM_SHUFFLE_H
#define SIM_SHUFFLE_H

#include <stdlib.h>

#include "common/util.h"

struct shuffler {
    unsigned short state[3];
};

/* The factor keeps close seeds from starting alike. */
static inline struct shuffler shuffler_for(uint32_t seed)
{
    uint64_t mixed = (seed + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);
    return (struct shuffler){{(uint16_t)(mixed >> 16), (uint16_t)(mixed >> 32), mixed >> 48}};
}

/* Fills in the numbers below the count, in any order. */
static inline void shuffle(struct shuffler *shuffler, uint16_t *order, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        unsigned other = (unsigned)(erand48(shuffler->state) * (i + 1));
        order[i] = other < i ? order[other] : 0;
        order[other] = (uint16_t)i;
    }
}

#endif
