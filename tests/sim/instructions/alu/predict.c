#include "predict.h"

#include <inttypes.h>

#include "result.h"

struct field {
    unsigned first, width;
};

static const struct field selected[SELECTS] = {
    [DWORD] = {0, 32}, [WORD_0] = {0, 16}, [WORD_1] = {16, 16}, [BYTE_0] = {0, 8},
    [BYTE_1] = {8, 8}, [BYTE_2] = {16, 8}, [BYTE_3] = {24, 8},
};

static const struct operand exec_operand = {IN_SGPR, .number = RIG_EXEC};

static uint32_t *word_of(struct rig_registers *registers, const struct operand *operand,
                         unsigned word, unsigned lane)
{
    unsigned number = (unsigned)operand->number + word;
    switch (operand->place) {
    case IN_VGPR:
        return &registers->v[number][lane];
    case IN_AGPR:
        return &registers->a[number][lane];
    case IN_SGPR:
        return &registers->s[number];
    default:
        return operand->place == IN_SCC && word == 0 ? &registers->scc : NULL;
    }
}

void write_operand(struct rig_registers *registers, const struct operand *operand, unsigned count,
                   unsigned lane, uint64_t value)
{
    for (unsigned i = 0; i < count; i++, value >>= 32) {
        uint32_t *word = word_of(registers, operand, i, lane);
        if (word)
            *word = (uint32_t)value;
    }
}

static uint64_t read_registers(struct rig_registers *registers, const struct operand *operand,
                               unsigned count, unsigned lane)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint32_t *word = word_of(registers, operand, i, lane);
        value |= word ? (uint64_t)*word << 32 * i : 0;
    }
    return value;
}

/* For 16-bit integers it is a float. Encodings without op_sel may put a half in both halves. */
static uint64_t real_constant(const struct form *form, struct type type, double value)
{
    unsigned width = type.width == 16 && !is_float(type) ? 32 : type.width;
    uint64_t bits = float_round(value, false, width, NEAREST_EVEN);
    bool is_repeated = width == 16 && form->encoding != LONG_ENCODING &&
                       (type.is_pair || (form->operation.is_packed && rig.major >= 11));
    return is_repeated ? bits << 16 | bits : bits;
}

static uint64_t read_source(const struct form *form, unsigned index, struct prediction *prediction,
                            unsigned lane)
{
    const struct operand *operand = &form->sources[index];
    struct type type = source_type(form, index);
    uint64_t literal = prediction->literal;
    switch (operand->place) {
    case INLINE_INTEGER:
    case IMMEDIATE:
        return (uint64_t)(int64_t)operand->number;
    case INLINE_REAL:
        return real_constant(form, type, inline_reals[operand->number]);
    case LITERAL:
        if (type.width == 64 && is_float(type))
            return literal << 32;
        return type.kind == 'i' ? (uint64_t)signed_bits_of(literal, 0, 32) : literal;
    default:
        return read_registers(&prediction->before, operand, registers_of(form, type), lane);
    }
}

static uint64_t source_part(const struct form *form, unsigned index, uint64_t whole, unsigned part)
{
    const struct operand *operand = &form->sources[index];
    struct type type = source_type(form, index);
    if (form->encoding == SDWA_ENCODING) {
        struct field field = selected[operand->select];
        whole = (uint64_t)(operand->sign_extends ? signed_bits_of : bits_of)(whole, field.first,
                                                                             field.width);
    }
    uint64_t bits = (uint64_t)bits_of(whole, operand->is_high[part] * type.width, type.width);
    if (operand->absolute)
        bits &= ~sign_bit(type.width);
    return operand->negates[part] && is_float(type) ? bits ^ sign_bit(type.width) : bits;
}

static void gather_sources(const struct form *form, const uint64_t *wholes, unsigned part,
                           uint64_t *sources)
{
    const struct operation *operation = &form->operation;
    for (unsigned i = 0; i < operation->source_count; i++) {
        sources[i] = source_part(form, i, wholes[i], operation->is_packed ? part : 0);
        if (operation->sources[i].is_pair)
            sources[i] |= source_part(form, i, wholes[i], 1) << 16;
    }
    if (has_trait(operation, EACH_TO_A_HALF))
        sources[0] = sources[part];
}

static unsigned result_parts(const struct operation *operation)
{
    return operation->is_packed || has_trait(operation, EACH_TO_A_HALF) ? 2 : 1;
}

static bool goes_to_high_half(const struct form *form)
{
    return form->destination.is_high[0] || has_trait(&form->operation, TO_HIGH_HALF);
}

static struct field result_field(const struct form *form)
{
    unsigned width = form->operation.result.width * result_parts(&form->operation);
    if (form->encoding == SDWA_ENCODING)
        return selected[form->destination.select];
    return (struct field){goes_to_high_half(form) ? 16 : 0, width};
}

static enum unused_bits unused_bits(const struct form *form)
{
    if (form->encoding == SDWA_ENCODING)
        return form->unused;
    bool keeps = goes_to_high_half(form) || rig.major >= 10 ||
                 (rig.major == 9 && has_trait(&form->operation, KEEPS_HALF));
    return keeps && !form->operation.is_scalar ? UNUSED_PRESERVE : UNUSED_PAD;
}

static uint64_t merged(const struct form *form, uint64_t old, uint64_t result)
{
    struct field field = result_field(form);
    enum unused_bits unused = unused_bits(form);
    wide value = (unused == UNUSED_SEXT ? signed_bits_of : bits_of)(result, 0, field.width);
    if (unused == UNUSED_PRESERVE)
        value -= bits_of(old, field.first, field.width);
    return (uint64_t)(value * power_of_two(field.first)) + (unused == UNUSED_PRESERVE ? old : 0);
}

/* Returns the lane's flag. */
static bool predict_lane(const struct form *form, struct prediction *prediction, unsigned lane,
                         int first_source_lane, bool flag)
{
    const struct operation *operation = &form->operation;
    const struct operand *destination = &form->destination;
    unsigned count = registers_of(form, operation->result), width = operation->result.width;
    uint64_t wholes[3] = {0}, sources[3] = {0}, result = 0;
    for (unsigned i = 0; i < operation->source_count; i++)
        if (i > 0 || first_source_lane != READS_ZERO)
            wholes[i] = read_source(form, i, prediction, i ? lane : (unsigned)first_source_lane);

    uint64_t seen = read_registers(&prediction->actual, destination, count, lane);
    for (unsigned part = 0; part < result_parts(operation); part++) {
        gather_sources(form, wholes, part, sources);
        result |=
            lane_result(form, prediction->before.mode, lane, sources, &flag,
                        (uint64_t)bits_of(seen, result_field(form).first + part * width, width))
            << part * width;
    }

    if (has_trait(operation, SAVES_EXEC)) {
        write_operand(&prediction->expected, &exec_operand, count, lane, result);
        result = wholes[1];
    }
    if (operation->result.kind) {
        uint64_t old = read_registers(&prediction->before, destination, count, lane);
        write_operand(&prediction->expected, destination, count, lane, merged(form, old, result));
    }
    if (!prediction->first_miss[0] &&
        (seen != read_registers(&prediction->expected, destination, count, lane) ||
         (operation->writes_flag &&
          flag != (read_registers(&prediction->actual, &form->flag_out, 2, 0) >> lane & 1))))
        snprintf(prediction->first_miss, sizeof prediction->first_miss,
                 "; lane %u read %#" PRIx64 " %#" PRIx64 " %#" PRIx64, lane, wholes[0], wholes[1],
                 wholes[2]);
    return flag;
}

void predict(const struct form *form, struct prediction *prediction)
{
    const struct operation *operation = &form->operation;
    unsigned mask_words = rig.lanes / 32;
    uint64_t active = operation->is_scalar ? 1 : rig_pair(&prediction->before.s[RIG_EXEC]);
    uint64_t flags_in = read_registers(&prediction->before, &form->flag_in, mask_words, 0);

    /* A lane that is inactive, or that DPP disables, writes a flag of 0. */
    uint64_t flags_out = 0;
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        int source = dpp_source(&form->dpp, (int)lane, active);
        if (active >> lane & 1 && source != IS_DISABLED)
            flags_out |=
                (uint64_t)predict_lane(form, prediction, lane, source, flags_in >> lane & 1)
                << lane;
    }
    if (operation->writes_flag)
        write_operand(&prediction->expected, &form->flag_out, mask_words, 0, flags_out);
    if (operation->writes_exec)
        write_operand(&prediction->expected, &exec_operand, mask_words, 0, flags_out);
}
