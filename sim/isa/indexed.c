/* Registers that M0 picks at run time, which is how compilers keep small arrays in registers. */
#include "isa/vector.h"

enum {
    FILE_VECTORS = 256, /* an index stays within v0 to v255, or within a0 to a255 */
    INDEXED_OPERANDS_IN_M0 = 12,
};

/* Past the last register, a source is v0 or s0 and a result is lost. These give NULL there. */

static u32 *indexed_row(struct wave *wave, const struct step *step, place base)
{
    u64 first = (base - VECTOR_PLACE(0)) / sizeof(row);
    u64 index = wave->s[SLOT_M0] & step->given.index_mask;
    return first % FILE_VECTORS + index < FILE_VECTORS ? wave->v[first + index] : NULL;
}

static u32 *indexed_scalar(struct wave *wave, const struct step *step, place base)
{
    u64 index = (base - SCALAR_PLACE(0)) / sizeof(u32) + wave->s[SLOT_M0];
    return index + step->given.bytes / sizeof(u32) <= SLOT_VCC ? &wave->s[index] : NULL;
}

static STEP(read_indexed)
{
    const u32 *from = indexed_row(wave, step, step->src[0]);
    memcpy(words_at(wave, step->dst), from ? from : wave->v[0], sizeof(row));
    return proceed(wave, step);
}

static STEP(write_indexed)
{
    u32 *to = indexed_row(wave, step, step->dst);
    FOR_LANES_IN (to ? active_lanes(wave) : 0, lane)
        to[lane] = words_at(wave, step->src[0])[lane];
    return proceed(wave, step);
}

static union given use_index(struct emitter *e, struct register_set *indexed, place base)
{
    note_read(e, SLOT_M0, 1);
    add_registers(indexed->vector, 0,
                  base < VECTOR_PLACE(FILE_VECTORS) ? FILE_VECTORS : VECTOR_REGISTERS);
    return (union given){.index_mask =
                             bit_field(e->mode, MODE_INDEXED_OPERANDS, 4) ? 0xff : UINT32_MAX};
}

place emit_indexed_read(struct emitter *e, place base)
{
    place value = emit_unary(e, read_indexed, base, use_index(e, &e->effects.reads, base));
    last_step(e)->flow.rule = FLOW_INDEXED_READ;
    return value;
}

void emit_indexed_write(struct emitter *e, place base, place value)
{
    emit_unary(e, write_indexed, value, use_index(e, &e->effects.writes, base));
    last_step(e)->dst = base;
    last_step(e)->flow.rule = FLOW_INDEXED_WRITE;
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

static STEP(read_indexed_scalar)
{
    const u32 *from = indexed_scalar(wave, step, step->src[0]);
    memmove(words_at(wave, step->dst), from ? from : wave->s, step->given.bytes);
    return proceed(wave, step);
}

static STEP(write_indexed_scalar)
{
    u32 *to = indexed_scalar(wave, step, step->dst);
    if (to)
        memmove(to, words_at(wave, step->src[0]), step->given.bytes);
    return proceed(wave, step);
}

static void move_relative_scalar(struct emitter *e, step_function *run)
{
    bool is_wide = strstr(e->instruction->name, "b64");
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[0] = scalar_source(e, operand_at(e, 1), is_wide ? 'q' : 'b');
    step->given.bytes = is_wide ? 8 : 4;
    step->flow.rule = run == read_indexed_scalar ? FLOW_INDEXED_READ : FLOW_INDEXED_WRITE;
    note_read(e, SLOT_M0, 1);
    (run == read_indexed_scalar ? note_read : note_written)(e, 0, SLOT_VCC);
}

static STEP(set_m0_field)
{
    wave->s[SLOT_M0] = with_field(wave->s[SLOT_M0], step->given.field.first,
                                  step->given.field.width, *words_at(wave, step->src[0]));
    return proceed(wave, step);
}

static void emit_m0_field(struct emitter *e, struct field field, place value)
{
    emit_unary(e, set_m0_field, value, (union given){.field = field});
    note_written(e, SLOT_M0, 1);
}

static void change_index(struct emitter *e, step_function *run)
{
    (void)run;
    emit_m0_field(e, (struct field){0, 8}, scalar_source(e, operand_at(e, 0), 'b'));
}

static void indexing_on(struct emitter *e, step_function *run)
{
    uint32_t operands = bit_field(e->first_word, 8, 4);
    change_index(e, run);
    emit_m0_field(e, (struct field){INDEXED_OPERANDS_IN_M0, 4}, constant_scalar(e, operands));
    emit_mode_bits(e, MODE_INDEXED_OPERANDS, operands);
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
    {"s_set_gpr_idx_on", indexing_on, NULL},
    {"s_set_gpr_idx_off", indexing_off, NULL},
    {"s_set_gpr_idx_idx", change_index, NULL},
};

bool translate_indexed_move(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
