/* Lanes of one store that write to the same address. */
#ifndef SIM_COLLISION_H
#define SIM_COLLISION_H

#include "wave/observer.h"

/* Reports lanes that write different values there. Returns a lane that writes the same value as
 * another, or -1. */
int check_colliding_lanes(const struct wave *wave, const struct access *access);

/* For such a lane, if its wave has read the address and now changes it: as in count++. */
void report_lost_update(const struct wave *wave, const struct access *access, int lane);

static inline uint8_t stored_byte(const struct access *access, uint64_t lane, unsigned index)
{
    return (uint8_t)bit_field(access->data[index / 4 * MAX_LANES + lane], index % 4 * 8, 8);
}

static inline bool store_changes(const struct access *access, uint64_t lane, const uint8_t *memory)
{
    for (unsigned i = 0; i < access->bytes; i++)
        if (memory[i] != stored_byte(access, lane, i))
            return true;
    return false;
}

#endif
