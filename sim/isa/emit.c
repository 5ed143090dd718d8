#include "isa/emit.h"

#include "isa/code.h"
#include "isa/number.h"

void refuse(struct emitter *e, const char *why)
{
    if (!e->refusal)
        e->refusal = why;
}

struct step *emit(struct emitter *e, step_function *run)
{
    if (e->step_count == LENGTH(e->steps)) {
        refuse(e, "too many modifiers");
        e->step_count--;
    }
    struct step *step = &e->steps[e->step_count++];
    *step = (struct step){.run = run, .pc = e->pc};
    return step;
}

void just_emit(struct emitter *e, step_function *run)
{
    emit(e, run);
}

place temporary_rows(struct emitter *e, unsigned count)
{
    if (e->temporaries + count > TEMPORARY_ROWS) {
        refuse(e, "too many modifiers");
        e->temporaries = 0;
    }
    place first = offsetof(struct wave, temporary) + e->temporaries * sizeof(row);
    e->temporaries += count;
    return first;
}

place emit_unary(struct emitter *e, step_function *run, place source, union given given)
{
    struct step *step = emit(e, run);
    step->src[0] = source;
    step->given = given;
    step->dst = temporary_rows(e, 2);
    return step->dst;
}

place constant_rows(struct emitter *e, uint64_t value)
{
    return code_constant_rows(e->code, value);
}

place constant_scalar(struct emitter *e, uint64_t value)
{
    return (place)code_keep(e->code, &value, sizeof value);
}

bool translate_from(struct emitter *e, const struct translator *table, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (names_include(table[i].names, e->instruction->name)) {
            table[i].translate(e, table[i].run);
            return true;
        }
    }
    return false;
}

const struct operand *operand_at(struct emitter *e, unsigned index)
{
    static const struct operand missing = {.kind = OPERAND_NULL};
    if (index < e->instruction->operand_count)
        return &e->instruction->operands[index];
    refuse(e, "unknown operand");
    return &missing;
}

void expect_operands(struct emitter *e, size_t count)
{
    if (e->instruction->operand_count != count)
        refuse(e, "unknown operand");
}

uint32_t immediate_bits(const struct emitter *e)
{
    return e->first_word & 0xffff;
}

/* The slots that only the simulator has are no business of a checker. */
static void note_scalars(uint64_t *set, unsigned slot, unsigned count)
{
    if (slot < SLOT_MASK || slot == SLOT_SCC || slot == SLOT_MODE)
        add_registers(set, slot, count);
}

void note_read(struct emitter *e, unsigned slot, unsigned count)
{
    note_scalars(e->effects.reads.scalar, slot, count);
}

void note_written(struct emitter *e, unsigned slot, unsigned count)
{
    note_scalars(e->effects.writes.scalar, slot, count);
}

/* For an operation on 16-bit integers, the hardware supplies a float. */
static uint64_t real_bits(double real, char type)
{
    if (is_64_bit(type))
        return double_bits(real);
    return type == 'h' || type == 'x' || type == 'p' ? half_from_float((float)real)
                                                     : float_bits((float)real);
}

/* A literal has 32 bits: the high word of a double, or the low word of an integer. */
static uint64_t constant_bits(struct emitter *e, const struct operand *operand, char type)
{
    uint64_t bits = (uint64_t)operand->integer;
    if (operand->kind == OPERAND_REAL)
        return real_bits(operand->real, type);
    if (operand->kind != OPERAND_INTEGER && operand->kind != OPERAND_NULL)
        refuse(e, "unknown operand");
    if (!operand->is_literal)
        return bits;
    return type == 'd' ? bits << 32 : type == 'l' ? (uint64_t)(int32_t)bits : bits;
}

place scalar_source(struct emitter *e, const struct operand *operand, char type)
{
    if (operand->kind != OPERAND_SCALAR)
        return constant_scalar(e, constant_bits(e, operand, type));
    note_read(e, operand->index, operand->count);
    return SCALAR_PLACE(operand->index);
}

place scalar_destination(struct emitter *e, const struct operand *operand)
{
    if (operand->kind == OPERAND_SCALAR && operand->index < SLOT_SCC) {
        note_written(e, operand->index, operand->count);
        return SCALAR_PLACE(operand->index);
    }
    if (operand->kind != OPERAND_NULL)
        refuse(e, "unknown operand");
    return SCALAR_PLACE(SLOT_DISCARD);
}

static place vector_register(struct emitter *e, const struct operand *operand, uint64_t *set)
{
    if (operand->kind != OPERAND_VECTOR) {
        refuse(e, "unknown operand");
        return VECTOR_PLACE(0);
    }
    add_registers(set, operand->index, operand->count);
    return VECTOR_PLACE(operand->index);
}

place vector_read(struct emitter *e, const struct operand *operand)
{
    return vector_register(e, operand, e->effects.reads.vector);
}

place vector_written(struct emitter *e, const struct operand *operand)
{
    return vector_register(e, operand, e->effects.writes.vector);
}

INLINE void spread(struct wave *wave, const struct step *step, unsigned words)
{
    for (unsigned word = 0; word < words; word++) {
        uint32_t value = words_at(wave, step->src[0])[word];
        uint32_t *lanes = words_at(wave, step->dst) + word * MAX_LANES;
        FOR_HALF_WAVE (i)
            lanes[i] = value;
        if (wave->lanes > HALF_WAVE)
            FOR_HALF_WAVE (i)
                lanes[HALF_WAVE + i] = value;
    }
}

VECTORISED static STEP(spread_32)
{
    spread(wave, step, 1);
    return proceed(wave, step);
}

VECTORISED static STEP(spread_64)
{
    spread(wave, step, 2);
    return proceed(wave, step);
}

place vector_source(struct emitter *e, const struct operand *operand, char type)
{
    if (operand->kind == OPERAND_VECTOR)
        return vector_read(e, operand);
    if (operand->kind != OPERAND_SCALAR)
        return constant_rows(e, constant_bits(e, operand, type));

    uint8_t words = operand->count > 1 ? 2 : words_of(type);
    place rows = emit_unary(e, words == 2 ? spread_64 : spread_32, scalar_source(e, operand, type),
                            NOTHING_GIVEN);
    last_step(e)->flow = (struct data_flow){
        .rule = FLOW_BITWISE, .source_words = {words}, .result_words = words, .ignores_exec = true};
    return rows;
}
