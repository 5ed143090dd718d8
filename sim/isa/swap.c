/* Moves that write two registers, or two halves, from what both held before. */
#include "isa/vector.h"

static place read_and_written(struct emitter *e, unsigned operand)
{
    vector_read(e, operand_at(e, operand));
    return vector_written(e, operand_at(e, operand));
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
    place a = read_and_written(e, 0), b = read_and_written(e, 1);
    move_two(e, a, b, b, a);
}

static void swap_half_registers(struct emitter *e, step_function *run)
{
    (void)run;
    place registers[2], values[2];
    struct field fields[2];
    for (unsigned i = 0; i < 2; i++) {
        registers[i] = read_and_written(e, i);
        fields[i] = half_field(operand_at(e, i)->is_high);
        values[i] = emit_extract(e, registers[i], fields[i], false);
    }
    for (unsigned i = 0; i < 2; i++)
        emit_insert(e, registers[i], fields[i], values[!i], registers[i]);
}

static void move_pair(struct emitter *e, step_function *run)
{
    (void)run;
    uint32_t selects = claim_list(e->instruction, "op_sel", 1, 0);
    ignore_modifiers(e->instruction, "op_sel_hi");
    place to = vector_written(e, operand_at(e, 0));
    place low = vector_source(e, operand_at(e, 1), 'b') + bit_field(selects, 0, 1) * sizeof(row);
    place high = vector_source(e, operand_at(e, 2), 'b') + bit_field(selects, 1, 1) * sizeof(row);
    move_two(e, to, low, to + sizeof(row), high);
}

static const struct translator translators[] = {
    {"v_swap_b32", swap, NULL},
    {"v_swap_b16", swap_half_registers, NULL},
    {"v_pk_mov_b32", move_pair, NULL},
};

bool translate_swap(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
