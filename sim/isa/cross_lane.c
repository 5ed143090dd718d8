/* Instructions that move values between lanes, or between registers picked at run time. */
#include "check/report.h"
#include "isa/code.h"
#include "isa/vector.h"

/* For each lane, the lane that it reads. */
struct lane_map {
    uint8_t source[MAX_LANES];
    uint64_t writing_lanes;
    bool reads_inactive; /* an inactive source lane gives its value */
    bool fills_zero;     /* a missing source gives 0, and does not stop the write */
};

enum {
    NO_SOURCE = 0xff,
    ROW_LANES = 16,
};

static bool has_lane(uint64_t mask, uint64_t lane)
{
    return lane < MAX_LANES && mask >> lane & 1;
}

/* Leaves the lanes that may write in SLOT_MASK. The destination is a temporary. */
static STEP(shuffle)
{
    const struct lane_map *map = (const struct lane_map *)step->value;
    const u32 *from = at(wave, step->src[0]);
    u32 *to = at(wave, step->dst);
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

static STEP(narrow_exec)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_SAVED_EXEC), active_lanes(wave));
    store_lane_mask(wave, SCALAR_PLACE(SLOT_EXEC), scalar_pair(&wave->s[SLOT_MASK]));
    return proceed(wave, step);
}

static STEP(restore_exec)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_EXEC), scalar_pair(&wave->s[SLOT_SAVED_EXEC]));
    return proceed(wave, step);
}

static place emit_shuffle(struct emitter *e, const struct lane_map *map, place from, bool is_wide)
{
    uintptr_t kept = (uintptr_t)code_keep(e->code, map, sizeof *map);
    place to = emit_unary(e, shuffle, from, kept);
    if (is_wide) {
        emit_unary(e, shuffle, from + sizeof(row), kept);
        e->steps[e->step_count - 1].dst = to + sizeof(row);
    }
    return to;
}

static unsigned within(unsigned size, unsigned lane, unsigned index)
{
    return index < size ? lane - lane % size + index : NO_SOURCE;
}

/* clang-format off */
#define PATTERN(name, source)                                                                      \
    static unsigned name(unsigned lane, unsigned n)                                                \
    {                                                                                              \
        (void)n;                                                                                   \
        return source;                                                                             \
    }

PATTERN(quad_perm, within(4, lane, bit_field(n, 2 * (lane % 4), 2)))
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
PATTERN(other_half, lane ^ HALF_WAVE)
PATTERN(swizzle_bits, within(HALF_WAVE, lane, ((lane & n) | n >> 5) % HALF_WAVE ^ bit_field(n, 10, 5)))
/* clang-format on */

static struct lane_map map_lanes(unsigned (*pattern)(unsigned, unsigned), unsigned n)
{
    struct lane_map map = {.writing_lanes = UINT64_MAX, .fills_zero = true};
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        map.source[lane] = (uint8_t)pattern(lane, n);
    return map;
}

static bool read_dpp_pattern(struct emitter *e, struct lane_map *map)
{
    static const struct {
        const char *name;
        unsigned (*pattern)(unsigned, unsigned);
        unsigned item_bits; /* if its argument is a list */
    } controls[] = {
        {"quad_perm", quad_perm, 2},   {"dpp8", dpp8, 3},
        {"row_shl", row_shl, 0},       {"row_shr", row_shr, 0},
        {"row_ror", row_ror, 0},       {"row_share", row_share, 0},
        {"row_xmask", row_xmask, 0},   {"row_newbcast", row_share, 0},
        {"row_mirror", row_mirror, 0}, {"row_half_mirror", row_half_mirror, 0},
        {"row_bcast", row_bcast, 0},   {"wave_shl", wave_shl, 0},
        {"wave_shr", wave_shr, 0},     {"wave_rol", wave_rol, 0},
        {"wave_ror", wave_ror, 0},
    };
    for (size_t i = 0; i < LENGTH(controls); i++) {
        const char *name = controls[i].name;
        if (has_modifier(e, name)) {
            unsigned bits = controls[i].item_bits;
            *map = map_lanes(controls[i].pattern,
                             bits ? modifier_list(e->instruction, name, bits, 0)
                                  : (unsigned)modifier_number(e->instruction, name, 0));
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
    map.reads_inactive = has_modifier(e, "fi");
    map.fills_zero = has_modifier(e, "bound_ctrl") || has_modifier(e, "dpp8");

    uint64_t rows = (uint64_t)modifier_number(e->instruction, "row_mask", 0xf);
    uint64_t banks = (uint64_t)modifier_number(e->instruction, "bank_mask", 0xf);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        if (!has_lane(rows, lane / ROW_LANES) || !has_lane(banks, lane / 4 % 4))
            map.writing_lanes &= ~(UINT64_C(1) << lane);

    *source = emit_shuffle(e, &map, *source, is_64_bit(type));
    emit(e, narrow_exec);
    return true;
}

void emit_dpp_end(struct emitter *e)
{
    emit(e, restore_exec);
}

static void move_by_map(struct emitter *e, const struct lane_map *map)
{
    place from = vector_register(e, operand_at(e, 1));
    emit_move(e, vector_register(e, operand_at(e, 0)), emit_shuffle(e, map, from, false));
}

static void swizzle(struct emitter *e, step_function *run)
{
    (void)run;
    unsigned pattern = e->first_word & 0xffff;
    has_modifier(e, "offset");
    if (pattern >= 0xc000 && e->target->major >= 9)
        refuse(e, "the rotate and FFT swizzles are not simulated");
    struct lane_map map = map_lanes(pattern & 0x8000 ? quad_perm : swizzle_bits, pattern);
    move_by_map(e, &map);
}

static void swap_halves(struct emitter *e, step_function *run)
{
    (void)run;
    struct lane_map map = map_lanes(other_half, 0);
    map.reads_inactive = true;
    if (e->lanes == MAX_LANES)
        move_by_map(e, &map);
}

/* On gfx10 and gfx11, permutes stay within each half of a wave of 64. */
INLINE u32 addressed_lane(const struct step *step, u64 lane, u32 address)
{
    u32 reach = (u32)(step->value >> 32) - 1;
    return ((u32)lane & ~reach) | ((address + (u32)step->value) / 4 & reach);
}

static STEP(pull_from_lanes)
{
    const u32 *addresses = at(wave, step->src[0]), *from = at(wave, step->src[1]);
    u32 *to = at(wave, step->dst);
    u64 active = active_lanes(wave);
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        u32 source = addressed_lane(step, lane, addresses[lane]);
        to[lane] = from[source] & -(u32)(active >> source & 1);
    }
    return proceed(wave, step);
}

static STEP(push_to_lanes)
{
    const u32 *addresses = at(wave, step->src[0]), *from = at(wave, step->src[1]);
    u32 *to = memset(at(wave, step->dst), 0, sizeof(row));
    FOR_LANES_IN (active_lanes(wave), lane)
        to[addressed_lane(step, lane, addresses[lane])] = from[lane];
    return proceed(wave, step);
}

static void permute(struct emitter *e, step_function *run)
{
    bool by_halves = e->target->major == 10 || e->target->major == 11;
    uint64_t value = join_words((u32)modifier_number(e->instruction, "offset", 0),
                                by_halves ? HALF_WAVE : e->lanes);
    place result = emit_unary(e, run, vector_register(e, operand_at(e, 1)), value);
    e->steps[e->step_count - 1].src[1] = vector_register(e, operand_at(e, 2));
    emit_move(e, vector_register(e, operand_at(e, 0)), result);
}

enum {
    PERMLANE_READS_INACTIVE = 1,
    PERMLANE_FILLS_ZERO = 2,
    PERMLANE_OTHER_ROW = ROW_LANES,
};

static STEP(permute_rows)
{
    row from;
    memcpy(from, at(wave, step->src[0]), sizeof from);
    u64 selects = join_words(*at(wave, step->src[1]), *at(wave, step->src[2]));
    u64 active = active_lanes(wave);
    FOR_LANES_IN (active, lane) {
        unsigned source = within(ROW_LANES, (unsigned)(lane ^ (step->value & PERMLANE_OTHER_ROW)),
                                 bit_field(selects, 4 * (lane % ROW_LANES), 4));
        if (has_lane(active, source) || step->value & PERMLANE_READS_INACTIVE)
            at(wave, step->dst)[lane] = from[source];
        else if (step->value & PERMLANE_FILLS_ZERO)
            at(wave, step->dst)[lane] = 0;
    }
    return proceed(wave, step);
}

static void permlane(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = vector_register(e, operand_at(e, 0));
    step->src[0] = vector_register(e, operand_at(e, 1));
    step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
    step->src[2] = scalar_source(e, operand_at(e, 3), 'b');
    step->value = modifier_list(e->instruction, "op_sel", 1, 0) |
                  (strchr(e->instruction->name, 'x') ? PERMLANE_OTHER_ROW : 0);
}

static STEP(read_first_lane)
{
    u64 active = active_lanes(wave);
    *at(wave, step->dst) = at(wave, step->src[0])[active ? __builtin_ctzll(active) : 0];
    return proceed(wave, step);
}

static STEP(read_lane)
{
    *at(wave, step->dst) = at(wave, step->src[0])[*at(wave, step->src[1]) & (wave->lanes - 1)];
    return proceed(wave, step);
}

static STEP(write_lane)
{
    at(wave, step->dst)[*at(wave, step->src[1]) & (wave->lanes - 1)] = *at(wave, step->src[0]);
    return proceed(wave, step);
}

static STEP(keep_first_lane)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_MASK), 1);
    return narrow_exec(wave, step);
}

void emit_first_lane_only(struct emitter *e)
{
    emit(e, keep_first_lane);
}

void emit_first_lane_result(struct emitter *e, place to, place from)
{
    emit(e, restore_exec);
    struct step *step = emit(e, read_lane);
    step->dst = to;
    step->src[0] = from;
    step->src[1] = constant_scalar(e, 0);
}

static void lane_to_scalar(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[0] = vector_register(e, operand_at(e, 1));
    if (run == read_lane)
        step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
}

static void scalar_to_lane(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = vector_register(e, operand_at(e, 0));
    step->src[0] = scalar_source(e, operand_at(e, 1), 'b');
    step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
}

/* The value masks M0. Past the last register, the hardware uses v0 or s0. */
static u32 *indexed_row(struct wave *wave, const struct step *step, place base)
{
    u64 index = (base - VECTOR_PLACE(0)) / sizeof(row) + (wave->s[SLOT_M0] & step->value);
    return wave->v[index < 256 ? index : 0];
}

static STEP(read_indexed)
{
    memcpy(at(wave, step->dst), indexed_row(wave, step, step->src[0]), sizeof(row));
    return proceed(wave, step);
}

static STEP(write_indexed)
{
    u32 *to = indexed_row(wave, step, step->dst);
    FOR_LANES_IN (active_lanes(wave), lane)
        to[lane] = at(wave, step->src[0])[lane];
    return proceed(wave, step);
}

static uint64_t index_mask(const struct emitter *e)
{
    return bit_field(e->mode, MODE_INDEXED_OPERANDS, 4) ? 0xff : UINT32_MAX;
}

place emit_indexed_read(struct emitter *e, place base)
{
    return emit_unary(e, read_indexed, base, index_mask(e));
}

void emit_indexed_write(struct emitter *e, place base, place value)
{
    emit_unary(e, write_indexed, value, index_mask(e));
    e->steps[e->step_count - 1].dst = base;
}

/* The name ends in s, d or sd, for what M0 indexes. */
static void move_relative(struct emitter *e, step_function *run)
{
    (void)run;
    const char *indexed = e->instruction->name + strlen("v_movrel");
    place to = vector_register(e, operand_at(e, 0));
    place from = *indexed == 's' ? emit_indexed_read(e, vector_register(e, operand_at(e, 1)))
                                 : vector_source(e, operand_at(e, 1), 'b');
    if (strchr(indexed, 'd'))
        emit_indexed_write(e, to, from);
    else
        emit_move(e, to, from);
}

static u32 *indexed_scalar(struct wave *wave, place base)
{
    u64 index = (base - SCALAR_PLACE(0)) / sizeof(u32) + wave->s[SLOT_M0];
    return &wave->s[index < SLOT_VCC ? index : 0];
}

static STEP(read_indexed_scalar)
{
    memmove(at(wave, step->dst), indexed_scalar(wave, step->src[0]), step->value);
    return proceed(wave, step);
}

static STEP(write_indexed_scalar)
{
    memmove(indexed_scalar(wave, step->dst), at(wave, step->src[0]), step->value);
    return proceed(wave, step);
}

static void move_relative_scalar(struct emitter *e, step_function *run)
{
    bool is_wide = strstr(e->instruction->name, "b64");
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[0] = scalar_source(e, operand_at(e, 1), is_wide ? 'q' : 'b');
    step->value = is_wide ? 8 : 4;
}

static void move_two(struct emitter *e, place first, place into_first, place second,
                     place into_second)
{
    place held = temporary_rows(e, 1);
    emit_move(e, held, into_second);
    emit_move(e, first, into_first);
    emit_move(e, second, held);
}

static void swap(struct emitter *e, step_function *run)
{
    (void)run;
    place a = vector_register(e, operand_at(e, 0)), b = vector_register(e, operand_at(e, 1));
    move_two(e, a, b, b, a);
}

static void swap_half_registers(struct emitter *e, step_function *run)
{
    (void)run;
    place registers[2], values[2];
    struct field fields[2];
    for (unsigned i = 0; i < 2; i++) {
        registers[i] = vector_register(e, operand_at(e, i));
        fields[i] = half_field(operand_at(e, i)->is_high);
        values[i] = emit_extract(e, registers[i], fields[i], false);
    }
    for (unsigned i = 0; i < 2; i++)
        emit_insert(e, registers[i], fields[i], values[!i], registers[i]);
}

static void move_pair(struct emitter *e, step_function *run)
{
    (void)run;
    uint32_t selects = modifier_list(e->instruction, "op_sel", 1, 0);
    has_modifier(e, "op_sel_hi");
    place to = vector_register(e, operand_at(e, 0));
    place low = vector_source(e, operand_at(e, 1), 'b') + bit_field(selects, 0, 1) * sizeof(row);
    place high = vector_source(e, operand_at(e, 2), 'b') + bit_field(selects, 1, 1) * sizeof(row);
    move_two(e, to, low, to + sizeof(row), high);
}

static const struct translator translators[] = {
    {"v_readfirstlane_b32", lane_to_scalar, read_first_lane},
    {"v_readlane_b32", lane_to_scalar, read_lane},
    {"v_writelane_b32", scalar_to_lane, write_lane},
    {"ds_bpermute_b32", permute, pull_from_lanes},
    {"ds_permute_b32", permute, push_to_lanes},
    {"ds_swizzle_b32", swizzle, NULL},
    {"v_permlane16_b32 v_permlanex16_b32", permlane, permute_rows},
    {"v_permlane64_b32", swap_halves, NULL},
    {"v_movrels_b32 v_movreld_b32 v_movrelsd_b32", move_relative, NULL},
    {"s_movrels_b32 s_movrels_b64", move_relative_scalar, read_indexed_scalar},
    {"s_movreld_b32 s_movreld_b64", move_relative_scalar, write_indexed_scalar},
    {"v_swap_b32", swap, NULL},
    {"v_swap_b16", swap_half_registers, NULL},
    {"v_pk_mov_b32", move_pair, NULL},
};

bool translate_cross_lane(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
