/* What the checker of undefined values keeps for each group. */
#ifndef SIM_UNDEFINED_STATE_H
#define SIM_UNDEFINED_STATE_H

#include <stdlib.h>

#include "check/undefined/group_memory.h"
#include "check/undefined/registers.h"
#include "common/fatal.h"

struct group_shadow {
    struct origins origins;
    struct wave *trial;
    /* Whether the kernel with this entry and serial is the runtime's. */
    uint64_t known_entry, known_serial;
    bool is_runtime_kernel;
    uint32_t waves_with_private; /* a bit for each whose shadow of that has been reset */
    struct private_shadow private[MAX_GROUP_WAVES];
    struct register_shadow *registers[MAX_GROUP_WAVES]; /* only of waves that are followed */
    struct shared_shadow shared;
};

static inline bool is_followed(const struct wave *wave)
{
    return wave->s[SLOT_MODE] & MODE_FOLLOWED;
}

/* Begins to follow the wave, if that has not happened yet. */
static inline struct register_shadow *followed_registers(struct group_shadow *group,
                                                         struct wave *wave)
{
    struct register_shadow **shadow = &group->registers[wave->index];
    if (!is_followed(wave)) {
        if (!*shadow)
            *shadow = must(malloc(sizeof **shadow));
        registers_reset(*shadow);
        wave->s[SLOT_MODE] |= MODE_FOLLOWED;
    }
    return *shadow;
}

static inline uint16_t thread_of(const struct wave *wave, uint64_t lane)
{
    return (uint16_t)(wave->index * wave->lanes + lane);
}

#endif
