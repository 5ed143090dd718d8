/* One lane's access in each address space. These handle every case; access.c adds the speed. */
#ifndef SIM_ACCESS_LANE_H
#define SIM_ACCESS_LANE_H

#include "isa/access.h"
#include "isa/number.h"

typedef void lane_function(struct wave *wave, const struct step *step, u64 lane, u64 address);

lane_function global_lane, flat_lane, shared_lane, private_lane;
void buffer_lane(struct wave *wave, const struct step *step, u64 lane);

/* Performs a global atomic for lanes that share an address, as one update of memory. */
void update_lanes(struct wave *wave, const struct step *step, u64 lanes, void *host);

INLINE struct mapping *mapping_of(struct wave *wave, const struct step *step)
{
    return &wave->worker->mappings[step->access.mapping_slot];
}

/* Translates a global address, and makes its buffer the step's mapping. NULL if it is not allowed.
 */
uint8_t *find_host_pointer(struct wave *wave, const struct step *step, u64 address, u64 size);

/* These move a lane's data between registers and host memory. */

INLINE void load_lane(u32 *rows, const uint8_t *from, unsigned bytes, bool is_signed)
{
    if (bytes >= 4) {
#pragma GCC unroll 4
        for (unsigned word = 0; word < bytes / 4; word++)
            rows[word * MAX_LANES] = ((const unaligned_word *)from)[word];
        return;
    }
    uint16_t narrow = *from;
    if (bytes == 2)
        memcpy(&narrow, from, 2);
    rows[0] = is_signed ? (u32)sign_extend(narrow, bytes == 2 ? 16 : 8) : narrow;
}

INLINE void store_lane(const u32 *rows, uint8_t *to, unsigned bytes)
{
    if (bytes == 1)
        *to = (uint8_t)rows[0];
    else if (bytes == 2)
        memcpy(to, rows, 2);
#pragma GCC unroll 4
    for (unsigned word = 0; word < bytes / 4; word++)
        ((unaligned_word *)to)[word] = rows[word * MAX_LANES];
}

#endif
