/* Registers that M0 picks at run time, which is how compilers keep small arrays in registers. */
#include "isa/vector.h"

/* Past the last register, the hardware uses v0 or s0. */
static u32 *indexed_row(struct wave *wave, const struct step *step, place base)
{
    u64 index =
        (base - VECTOR_PLACE(0)) / sizeof(row) + (wave->s[SLOT_M0] & step->given.index_mask);
    return wave->v[index < 256 ? index : 0];
}

static STEP(read_indexed)
{
    memcpy(words_at(wave, step->dst), indexed_row(wave, step, step->src[0]), sizeof(row));
    return proceed(wave, step);
}

static STEP(write_indexed)
{
    u32 *to = indexed_row(wave, step, step->dst);
    FOR_LANES_IN (active_lanes(wave), lane)
        to[lane] = words_at(wave, step->src[0])[lane];
    return proceed(wave, step);
}

static union given use_index(struct emitter *e, struct register_set *indexed)
{
    note_read(e, SLOT_M0, 1);
    add_registers(indexed->vector, 0, 256);
    return (union given){.index_mask =
                             bit_field(e->mode, MODE_INDEXED_OPERANDS, 4) ? 0xff : UINT32_MAX};
}

place emit_indexed_read(struct emitter *e, place base)
{
    return emit_unary(e, read_indexed, base, use_index(e, &e->effects.reads));
}

void emit_indexed_write(struct emitter *e, place base, place value)
{
    emit_unary(e, write_indexed, value, use_index(e, &e->effects.writes));
    last_step(e)->dst = base;
}

/* The name ends in s, d or sd, for what M0 indexes. */
static void move_relative(struct emitter *e, step_function *run)
{
    (void)run;
    const char *indexed = e->instruction->name + strlen("v_movrel");
    place to = vector_written(e, operand_at(e, 0));
    place from = *indexed == 's' ? emit_indexed_read(e, vector_read(e, operand_at(e, 1)))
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
    memmove(words_at(wave, step->dst), indexed_scalar(wave, step->src[0]), step->given.bytes);
    return proceed(wave, step);
}

static STEP(write_indexed_scalar)
{
    memmove(indexed_scalar(wave, step->dst), words_at(wave, step->src[0]), step->given.bytes);
    return proceed(wave, step);
}

static void move_relative_scalar(struct emitter *e, step_function *run)
{
    bool is_wide = strstr(e->instruction->name, "b64");
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[0] = scalar_source(e, operand_at(e, 1), is_wide ? 'q' : 'b');
    step->given.bytes = is_wide ? 8 : 4;
    note_read(e, SLOT_M0, 1);
    (run == read_indexed_scalar ? note_read : note_written)(e, 0, SLOT_VCC + is_wide);
}

static STEP(set_index)
{
    wave->s[SLOT_M0] = with_field(wave->s[SLOT_M0], 0, 8, *words_at(wave, step->src[0]));
    return proceed(wave, step);
}

static void change_index(struct emitter *e, step_function *run)
{
    emit(e, run)->src[0] = scalar_source(e, operand_at(e, 0), 'b');
    note_written(e, SLOT_M0, 1);
}

static void indexing_on(struct emitter *e, step_function *run)
{
    change_index(e, run);
    emit_mode_bits(e, MODE_INDEXED_OPERANDS, bit_field(e->first_word, 8, 4));
}

static void indexing_off(struct emitter *e, step_function *run)
{
    (void)run;
    emit_mode_bits(e, MODE_INDEXED_OPERANDS, 0);
}

static const struct translator translators[] = {
    {"v_movrels_b32 v_movreld_b32 v_movrelsd_b32", move_relative, NULL},
    {"s_movrels_b32 s_movrels_b64", move_relative_scalar, read_indexed_scalar},
    {"s_movreld_b32 s_movreld_b64", move_relative_scalar, write_indexed_scalar},
    {"s_set_gpr_idx_on", indexing_on, set_index},
    {"s_set_gpr_idx_off", indexing_off, NULL},
    {"s_set_gpr_idx_idx", change_index, set_index},
};

bool translate_indexed_move(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
