/* Shuffles whose pattern is known when the code is translated. */
#ifndef SIM_LANE_MAP_H
#define SIM_LANE_MAP_H

#include "isa/emit.h"

enum {
    NO_SOURCE = 0xff,
    ROW_LANES = 16,
};

struct lane_map {
    uint8_t source[MAX_LANES]; /* for each lane, the lane that it reads */
    uint64_t writing_lanes;
    bool reads_inactive; /* an inactive source lane gives its value */
    bool fills_zero;     /* a missing source gives 0, and does not stop the write */
};

/* Gives a lane's source. What n means is up to the pattern. */
typedef unsigned lane_pattern(unsigned lane, unsigned n);

#define PATTERN(name, source)                                                                      \
    static inline unsigned name(unsigned lane, unsigned n)                                         \
    {                                                                                              \
        (void)n;                                                                                   \
        return source;                                                                             \
    }

/* Splits the wave into groups of this size, and picks from the lane's own group by index. */
static inline unsigned within(unsigned size, unsigned lane, unsigned index)
{
    return index < size ? lane - lane % size + index : NO_SOURCE;
}

PATTERN(quad_perm, within(4, lane, bit_field(n, 2 * (lane % 4), 2)))

struct lane_map map_lanes(lane_pattern *pattern, unsigned n);

/* The result is in temporary rows, and the lanes that may write it are in SLOT_MASK. */
place emit_shuffle(struct emitter *e, const struct lane_map *map, place from, bool is_wide);

#endif
