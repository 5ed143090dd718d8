/* Instructions that move values between the lanes of a wave. */
#include "isa/lane_map.h"
#include "isa/ordering.h"
#include "isa/vector.h"

/* clang-format off */
PATTERN(other_half, lane ^ HALF_WAVE)
PATTERN(swizzle_bits, within(HALF_WAVE, lane, ((lane & n) | n >> 5) % HALF_WAVE ^ bit_field(n, 10, 5)))
PATTERN(rotate, (lane & (n % HALF_WAVE | HALF_WAVE)) | ((n & 0x400 ? lane - (n >> 5) : lane + (n >> 5)) & ~n) % HALF_WAVE)
PATTERN(fft_step, (lane & (n % HALF_WAVE | HALF_WAVE)) | (u32)reverse_bits(lane, 5) >> __builtin_popcount(n % HALF_WAVE))
/* clang-format on */

static lane_pattern *kind_of_swizzle(const struct target *target, unsigned pattern)
{
    if (pattern >= 0xc000 && target_has(target, ROTATING_SWIZZLES))
        return pattern >= 0xe000 ? fft_step : rotate;
    return pattern >= 0x8000 ? quad_perm : swizzle_bits;
}

static void move_by_map(struct emitter *e, const struct lane_map *map)
{
    place from = vector_read(e, operand_at(e, 1));
    emit_move(e, vector_written(e, operand_at(e, 0)), emit_shuffle(e, map, from, false));
}

static void swizzle(struct emitter *e, step_function *run)
{
    (void)run;
    unsigned pattern = immediate_bits(e);
    ignore_modifiers(e->instruction, "offset");
    note_shared_counter(e);
    struct lane_map map = map_lanes(kind_of_swizzle(e->target, pattern), pattern);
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

/* A permute names lanes as if each were a dword of memory, and wraps around. */
INLINE u32 addressed_lane(const struct step *step, u64 lane, u32 address)
{
    u32 wrap = step->given.permute.lanes - 1;
    return ((u32)lane & ~wrap) | ((address + step->given.permute.offset) / 4 & wrap);
}

static STEP(pull_from_lanes)
{
    const u32 *addresses = words_at(wave, step->src[0]), *from = words_at(wave, step->src[1]);
    u32 *to = words_at(wave, step->dst);
    u64 active = active_lanes(wave);
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        u32 source = addressed_lane(step, lane, addresses[lane]);
        to[lane] = from[source] & -(u32)(active >> source & 1);
    }
    return proceed(wave, step);
}

static STEP(push_to_lanes)
{
    const u32 *addresses = words_at(wave, step->src[0]), *from = words_at(wave, step->src[1]);
    u32 *to = memset(words_at(wave, step->dst), 0, sizeof(row));
    FOR_LANES_IN (active_lanes(wave), lane)
        to[addressed_lane(step, lane, addresses[lane])] = from[lane];
    return proceed(wave, step);
}

static void permute(struct emitter *e, step_function *run)
{
    bool by_halves = target_has(e->target, PERMUTES_WITHIN_HALVES);
    union given given = {.permute = {(u32)claim_number(e->instruction, "offset", 0),
                                     by_halves ? HALF_WAVE : e->lanes}};
    note_shared_counter(e);
    place result = emit_unary(e, run, vector_read(e, operand_at(e, 1)), given);
    last_step(e)->src[1] = vector_read(e, operand_at(e, 2));
    last_step(e)->flow = moved_bits(2);
    last_step(e)->flow.rule = run == pull_from_lanes ? FLOW_SHUFFLE : FLOW_BITWISE;
    last_step(e)->flow.ignores_exec = true;
    emit_move(e, vector_written(e, operand_at(e, 0)), result);
}

static STEP(permute_rows)
{
    row from;
    memcpy(from, words_at(wave, step->src[0]), sizeof from);
    u64 selects = join_words(*words_at(wave, step->src[1]), *words_at(wave, step->src[2]));
    u64 active = active_lanes(wave);
    FOR_LANES_IN (active, lane) {
        unsigned source = within(
            ROW_LANES, (unsigned)(lane ^ (step->given.permlane.from_other_row ? ROW_LANES : 0)),
            bit_field(selects, 4 * (lane % ROW_LANES), 4));
        if (has_lane(active, source) || step->given.permlane.reads_inactive)
            words_at(wave, step->dst)[lane] = from[source];
        else if (step->given.permlane.fills_zero)
            words_at(wave, step->dst)[lane] = 0;
    }
    return proceed(wave, step);
}

static void permlane(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = vector_written(e, operand_at(e, 0));
    step->src[0] = vector_read(e, operand_at(e, 1));
    step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
    step->src[2] = scalar_source(e, operand_at(e, 3), 'b');
    step->flow = moved_bits(3);
    step->flow.reads_result = step->flow.ignores_exec = true;
    uint32_t controls = claim_list(e->instruction, "op_sel", 1, 0);
    step->given.permlane.reads_inactive = controls & 1;
    step->given.permlane.fills_zero = controls & 2;
    step->given.permlane.from_other_row = strchr(e->instruction->name, 'x');
}

static STEP(read_first_lane)
{
    *words_at(wave, step->dst) = words_at(wave, step->src[0])[first_active_lane(wave)];
    return proceed(wave, step);
}

static STEP(read_lane)
{
    *words_at(wave, step->dst) =
        words_at(wave, step->src[0])[*words_at(wave, step->src[1]) & (wave->lanes - 1)];
    return proceed(wave, step);
}

static STEP(write_lane)
{
    words_at(wave, step->dst)[*words_at(wave, step->src[1]) & (wave->lanes - 1)] =
        *words_at(wave, step->src[0]);
    return proceed(wave, step);
}

void emit_read_lane_0(struct emitter *e, place to, place from)
{
    struct step *step = emit(e, read_lane);
    step->dst = to;
    step->src[0] = from;
    step->src[1] = constant_scalar(e, 0);
    step->flow = moved_bits(1);
}

static void lane_to_scalar(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[0] = vector_read(e, operand_at(e, 1));
    step->flow = moved_bits(2);
    if (run == read_lane)
        step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
}

static void scalar_to_lane(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = vector_written(e, operand_at(e, 0));
    step->src[0] = scalar_source(e, operand_at(e, 1), 'b');
    step->src[1] = scalar_source(e, operand_at(e, 2), 'b');
    step->flow = moved_bits(2);
    step->flow.reads_result = step->flow.ignores_exec = true;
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
};

bool translate_cross_lane(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
