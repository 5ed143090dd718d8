/* One lane's access in each address space. These handle every case; access.c adds the speed. */
#ifndef SIM_ACCESS_LANE_H
#define SIM_ACCESS_LANE_H

#include "isa/access.h"
#include "isa/indivisible.h"
#include "isa/number.h"

typedef void lane_function(struct wave *wave, const struct step *step, u64 lane, u64 address);

lane_function global_lane, flat_lane, shared_lane, private_lane;
void buffer_lanes(struct wave *wave, const struct step *step);

/* Performs a global atomic for lanes that share an address, as one update of memory. */
void update_lanes(struct wave *wave, const struct step *step, u64 lanes, void *host);

INLINE struct mapping *mapping_of(struct wave *wave, const struct step *step)
{
    return &wave->worker->mappings[step->access.mapping_slot];
}

/* Translates a global address, and makes its buffer the step's mapping. NULL if it is not allowed.
 */
uint8_t *find_host_pointer(struct wave *wave, const struct step *step, u64 address, u64 size);

/* These move data between host memory and registers, in which its words are `spacing` apart. Only
 * global memory is seen by other cores. */

INLINE void read_words(u32 *to, size_t spacing, const uint8_t *from, unsigned words, bool is_global)
{
    if (is_global && words == 2 && is_aligned(from, 8)) {
        u64 pair = read_pair(from);
        to[0] = (u32)pair;
        to[spacing] = (u32)(pair >> 32);
    } else if (is_global && words == 4 && is_aligned(from, 16)) {
        quad value = read_quad(from);
#pragma GCC unroll 4
        for (unsigned word = 0; word < 4; word++)
            to[word * spacing] = value[word];
    } else {
#pragma GCC unroll 4
        for (unsigned word = 0; word < words; word++)
            to[word * spacing] = ((const unaligned_word *)from)[word];
    }
}

INLINE void load_lane(u32 *rows, const uint8_t *from, unsigned bytes, bool is_signed,
                      bool is_global)
{
    if (bytes >= 4) {
        read_words(rows, MAX_LANES, from, bytes / 4, is_global);
        return;
    }
    uint16_t narrow = *from;
    if (bytes == 2)
        memcpy(&narrow, from, 2);
    rows[0] = is_signed ? (u32)sign_extend(narrow, bytes == 2 ? 16 : 8) : narrow;
}

INLINE void store_lane(const u32 *rows, uint8_t *to, unsigned bytes, bool is_global)
{
    if (bytes == 1) {
        *to = (uint8_t)rows[0];
    } else if (bytes == 2) {
        memcpy(to, rows, 2);
    } else if (is_global && bytes == 8 && is_aligned(to, 8)) {
        write_pair(to, join_words(rows[0], rows[MAX_LANES]));
    } else if (is_global && bytes == 16 && is_aligned(to, 16)) {
        write_quad(to, (quad){rows[0], rows[MAX_LANES], rows[2 * MAX_LANES], rows[3 * MAX_LANES]});
    } else {
#pragma GCC unroll 4
        for (unsigned word = 0; word < bytes / 4; word++)
            ((unaligned_word *)to)[word] = rows[word * MAX_LANES];
    }
}

#endif
