/* Data-parallel primitives: modifiers by which an instruction's first source comes from another
 * lane. */
#include "isa/lane_map.h"
#include "isa/vector.h"

/* clang-format off */
PATTERN(dpp8, within(8, lane, bit_field(n, 3 * (lane % 8), 3)))
PATTERN(row_shl, within(ROW_LANES, lane, lane % ROW_LANES + n))
PATTERN(row_shr, within(ROW_LANES, lane, lane % ROW_LANES - n))
PATTERN(row_ror, within(ROW_LANES, lane, (lane - n) % ROW_LANES))
PATTERN(row_share, within(ROW_LANES, lane, n))
PATTERN(row_xmask, lane ^ n % ROW_LANES)
PATTERN(row_mirror, lane ^ 15)
PATTERN(row_half_mirror, lane ^ 7)
PATTERN(row_bcast, n == 15 ? (lane < 16 ? NO_SOURCE : lane / 16 * 16 - 1) : lane < 32 ? NO_SOURCE : 31)
PATTERN(wave_shl, within(MAX_LANES, lane, lane + 1))
PATTERN(wave_shr, within(MAX_LANES, lane, lane - 1))
PATTERN(wave_rol, (lane + 1) % MAX_LANES)
PATTERN(wave_ror, (lane - 1) % MAX_LANES)
/* clang-format on */

static bool read_dpp_pattern(struct emitter *e, struct lane_map *map)
{
    static const struct {
        const char *name;
        lane_pattern *pattern;
        bool has_list;
    } controls[] = {
        {"quad_perm", quad_perm, true},    {"dpp8", dpp8, true},
        {"row_shl", row_shl, false},       {"row_shr", row_shr, false},
        {"row_ror", row_ror, false},       {"row_share", row_share, false},
        {"row_xmask", row_xmask, false},   {"row_newbcast", row_share, false},
        {"row_mirror", row_mirror, false}, {"row_half_mirror", row_half_mirror, false},
        {"row_bcast", row_bcast, false},   {"wave_shl", wave_shl, false},
        {"wave_shr", wave_shr, false},     {"wave_rol", wave_rol, false},
        {"wave_ror", wave_ror, false},
    };
    for (size_t i = 0; i < LENGTH(controls); i++) {
        const char *name = controls[i].name;
        if (claim_flag(e->instruction, name)) {
            /* The text of a list may be wrong: see hide_dpp_control. */
            unsigned n = controls[i].has_list ? e->last_word >> 8
                                              : (unsigned)claim_number(e->instruction, name, 0);
            *map = map_lanes(controls[i].pattern, n);
            return true;
        }
    }
    return false;
}

bool emit_dpp(struct emitter *e, place *source, char type)
{
    struct lane_map map;
    if (!read_dpp_pattern(e, &map))
        return false;
    map.reads_inactive = claim_flag(e->instruction, "fi");
    map.fills_zero = claim_flag(e->instruction, "bound_ctrl") || claim_flag(e->instruction, "dpp8");

    uint64_t rows = (uint64_t)claim_number(e->instruction, "row_mask", 0xf);
    uint64_t banks = (uint64_t)claim_number(e->instruction, "bank_mask", 0xf);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        if (!has_lane(rows, lane / ROW_LANES) || !has_lane(banks, lane / 4 % 4))
            map.writing_lanes &= ~(UINT64_C(1) << lane);

    *source = emit_shuffle(e, &map, *source, is_64_bit(type));
    emit_exec_from_mask(e);
    return true;
}
