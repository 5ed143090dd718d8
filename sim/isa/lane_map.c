#include "isa/lane_map.h"

#include "isa/code.h"
#include "isa/number.h"

struct lane_map map_lanes(lane_pattern *pattern, unsigned n)
{
    struct lane_map map = {.writing_lanes = UINT64_MAX, .fills_zero = true};
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        map.source[lane] = (uint8_t)pattern(lane, n);
    return map;
}

static STEP(shuffle)
{
    const struct lane_map *map = step->given.lane_map;
    const u32 *from = words_at(wave, step->src[0]);
    u32 *to = words_at(wave, step->dst);
    u64 active = active_lanes(wave), readable = map->reads_inactive ? UINT64_MAX : active;
    u64 found = map->fills_zero ? UINT64_MAX : 0;
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        bool present = has_lane(readable, map->source[lane]);
        to[lane] = present ? from[map->source[lane]] : 0;
        found |= present ? UINT64_C(1) << lane : 0;
    }
    store_lane_mask(wave, SCALAR_PLACE(SLOT_MASK), active & found & map->writing_lanes);
    return proceed(wave, step);
}

place emit_shuffle(struct emitter *e, const struct lane_map *map, place from, bool is_wide)
{
    union given kept = {.lane_map = code_keep(e->code, map, sizeof *map)};
    place to = emit_unary(e, shuffle, from, kept);
    struct data_flow flow = moved_bits(1);
    flow.ignores_exec = true;
    last_step(e)->flow = flow;
    if (is_wide) {
        emit_unary(e, shuffle, from + sizeof(row), kept);
        last_step(e)->flow = flow;
        last_step(e)->dst = to + sizeof(row);
    }
    return to;
}
