#include "form.h"

#include "values.h"

const double inline_reals[INLINE_REALS] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3};

static struct operand in_register(const struct form *form, struct type type, int number)
{
    enum place place = type.role == ACCUMULATOR_ONLY ? IN_AGPR
                       : form->operation.is_scalar   ? IN_SGPR
                                                     : IN_VGPR;
    return (struct operand){.place = place, .number = number};
}

static struct operand plain_source(const struct form *form, struct type type, int number)
{
    struct operand operand = in_register(form, type, number);
    if (type.role == OLD_DESTINATION)
        operand = form->destination;
    else if (type.role == LITERAL_ONLY)
        operand.place = LITERAL;
    else if (type.role == IMMEDIATE_ONLY)
        operand = (struct operand){IMMEDIATE, .number = (int)any_value(type, 0)};
    else if (type.role == EXEC_ONLY)
        operand.number = RIG_EXEC;
    operand.is_high[0] = type.role == HIGH_HALF_ONLY;
    operand.is_high[1] = true;
    return operand;
}

struct form form_plain(const struct mnemonic *mnemonic, const struct operation *operation,
                       enum encoding encoding)
{
    struct form form = {.mnemonic = mnemonic, .operation = *operation, .encoding = encoding};
    form.destination = in_register(&form, operation->result, 0);
    form.flag_in = form.flag_out =
        (struct operand){operation->is_scalar ? IN_SCC : IN_SGPR, .number = RIG_VCC};
    if (operation->writes_exec && rig.major >= 10)
        form.flag_out.number = RIG_EXEC;
    for (unsigned i = 0; i < operation->source_count; i++)
        form.sources[i] = plain_source(&form, operation->sources[i], 2 + 2 * (int)i);
    return form;
}

/* From so few that operands often overlap. */
static int any_register(unsigned count, bool is_aligned)
{
    return (int)(any_below(8) & (count > 1 && is_aligned ? ~1U : ~0U));
}

static struct operand any_scalar_register(unsigned count, bool may_be_exec)
{
    const int special[] = {RIG_VCC, RIG_TTMP + 4, count > 1 ? 100 : RIG_M0,
                           may_be_exec ? RIG_EXEC : 100};
    if (rig.major >= 10 && one_in(16))
        return (struct operand){.place = IN_NULL};
    return (struct operand){IN_SGPR,
                            .number = one_in(3) ? ANY_OF(special) : any_register(count, true)};
}

static struct operand any_vector_register(const struct form *form, struct type type)
{
    return in_register(form, type, any_register(registers_of(form, type), rig.major == 9));
}

static bool takes_reals(const struct form *form, struct type type)
{
    /* The references disagree on v_cndmask_b16 and on the long dot products of pairs. */
    bool is_disputed = (type.width == 16 && type.kind == 'r' && form->operation.reads_flag) ||
                       (type.is_pair && form->encoding == LONG_ENCODING);
    /* For a 16-bit integer LLVM 15 makes it a literal, even where none can follow. */
    bool has_room = form->dpp.control == NO_DPP && form->encoding != SDWA_ENCODING;
    return !is_disputed && (has_room || type.width > 16 || is_float(type));
}

static struct operand any_uniform_source(const struct form *form, struct type type)
{
    bool takes_literal = form->encoding != SDWA_ENCODING && form->dpp.control == NO_DPP &&
                         (form->encoding != LONG_ENCODING || rig.major >= 10);
    unsigned choice = any_below(16);
    if (choice < 4 && takes_literal)
        return (struct operand){.place = LITERAL};
    if (choice < 7 && takes_reals(form, type))
        return (struct operand){INLINE_REAL, .number = (int)any_below(INLINE_REALS)};
    if (choice < 10)
        return (struct operand){INLINE_INTEGER, .number = (int)any_below(81) - 16};
    if (choice == 10)
        return (struct operand){.place = IN_SCC};
    return any_scalar_register(registers_of(form, type), true);
}

static bool may_be_uniform(const struct form *form, unsigned index)
{
    if (form->dpp.control != NO_DPP)
        return form->encoding == LONG_ENCODING && (index == 2 || (index == 1 && rig.major >= 12));
    if (form->encoding == SHORT_ENCODING || form->encoding == DUAL_ENCODING)
        return index == 0;
    return form->encoding != SDWA_ENCODING || rig.major > 8;
}

static void vary_flags(struct form *form)
{
    bool is_free = form->encoding == LONG_ENCODING && !form->operation.is_scalar;
    bool is_sdwa_comparison = form->encoding == SDWA_ENCODING && !form->operation.result.kind;
    if (form->flag_out.number != RIG_EXEC && (is_free || (is_sdwa_comparison && rig.major > 8)))
        form->flag_out = any_scalar_register(2, false);
    if (is_free && !form->operation.flag_is_vcc)
        form->flag_in = any_scalar_register(2, false);
}

void form_vary_operands(struct form *form)
{
    const struct operation *operation = &form->operation;
    vary_flags(form);
    form->destination = operation->is_scalar
                            ? any_scalar_register(registers_of(form, operation->result),
                                                  form->encoding == SCALAR_ENCODING &&
                                                      !has_trait(operation, SAVES_EXEC))
                            : any_vector_register(form, operation->result);

    /* A vector instruction can read only so many scalar values. */
    int scalars_left = (rig.major >= 10 ? 2 : 1) - operation->reads_flag - form_has_literal(form);
    for (unsigned i = 0; i < operation->source_count; i++) {
        struct type type = operation->sources[i];
        struct operand *source = &form->sources[i];
        if (type.role != ANY_PLACE && type.role != HIGH_HALF_ONLY) {
            *source = plain_source(form, type, any_register(1, false));
            continue;
        }
        bool must_be_register = operation->sources[1].role == IMMEDIATE_ONLY;
        *source = must_be_register ? any_scalar_register(1, true) : any_uniform_source(form, type);
        bool is_inline = source->place == INLINE_INTEGER || source->place == INLINE_REAL;
        if (!operation->is_scalar &&
            (!may_be_uniform(form, i) || one_in(3) || (!is_inline && scalars_left-- <= 0)))
            *source = any_vector_register(form, type);
        source->is_high[0] = type.role == HIGH_HALF_ONLY;
        /* No reference says what lies above a constant of a packed 32-bit operation. */
        source->is_high[1] = type.width == 16 || source->place < IN_SCC;
    }
}

static bool can_select_halves(const struct form *form)
{
    if (form->operation.is_scalar || form->encoding == SDWA_ENCODING)
        return false;
    if (assembler_names_halves())
        return true;
    return rig.major >= 9 && !form->mnemonic->is_short;
}

static void vary_source_modifiers(struct form *form, unsigned index)
{
    const struct operation *operation = &form->operation;
    struct type type = operation->sources[index];
    struct operand *source = &form->sources[index];
    bool is_long = form->encoding == LONG_ENCODING;
    bool has_signs = is_long || form->encoding == SDWA_ENCODING ||
                     (form->dpp.control != NO_DPP && form->dpp.control != DPP8);

    /* In the other encodings of v_cndmask, LLVM 15 loses them. */
    if (type.kind == 'r' && operation->reads_flag)
        has_signs = is_long && form->dpp.control == NO_DPP;

    if (has_two_parts(form, type)) {
        for (unsigned part = 0; is_long && part < 2; part++) {
            source->is_high[part] = source->is_high[1] && one_in(2);
            source->negates[part] = is_float(type) && one_in(2);
        }
        return;
    }
    source->negates[0] = has_signs && one_in(2) &&
                         (is_float(type) || (has_trait(operation, SIGNS_IN_NEG) && index < 2));
    source->absolute = has_signs && is_float(type) && !operation->sources[0].is_pair &&
                       !(operation->writes_flag && operation->result.kind) && one_in(3);
    source->sign_extends = form->encoding == SDWA_ENCODING && !is_float(type) && one_in(2);
    if (has_trait(operation, MIXES_WIDTHS)) {
        source->is_mixed_half = one_in(2);
        source->is_high[0] = source->is_mixed_half && one_in(2);
    } else if (type.width == 16 && source->place == IN_VGPR && can_select_halves(form)) {
        source->is_high[0] = one_in(2);
    }
}

static void vary_output_modifiers(struct form *form)
{
    static const int exponents[] = {0, 0, 1, 2, -1};
    const struct operation *operation = &form->operation;
    bool gives_float = is_float(operation->result) && !has_trait(operation, EACH_TO_A_HALF);
    bool is_vop3p =
        has_two_parts(form, operation->sources[0]) || has_trait(operation, MIXES_WIDTHS);
    bool saturates =
        has_trait(operation, SATURATES | ALWAYS_SATURATES) && !has_trait(operation, EACH_TO_A_HALF);
    if (form->encoding == LONG_ENCODING || form->encoding == SDWA_ENCODING) {
        form->clamps = (gives_float || saturates) && one_in(2);
        if (gives_float && !is_vop3p && (form->encoding == LONG_ENCODING || rig.major > 8))
            form->output_exponent = ANY_OF(exponents);
    }
    if (operation->result.width == 16 && !is_vop3p && !has_trait(operation, EACH_TO_A_HALF) &&
        can_select_halves(form))
        form->destination.is_high[0] = one_in(2);
}

void form_vary_modifiers(struct form *form)
{
    vary_output_modifiers(form);
    for (unsigned i = 0; i < form->operation.source_count; i++) {
        if (form->operation.sources[i].role == ANY_PLACE)
            vary_source_modifiers(form, i);
        else if (form->operation.sources[i].role == OLD_DESTINATION)
            form->sources[i].is_high[0] = form->destination.is_high[0];
    }
}

void form_set_selects(struct form *form, const enum select sources[2], enum select destination,
                      enum unused_bits unused)
{
    const struct operation *operation = &form->operation;
    for (unsigned i = 0; i < 2; i++)
        form->sources[i].select = sources[i];
    /* Which NaN comes out is not specified, so a float is only checked whole. */
    bool is_half = operation->result.width == 16 && !has_trait(operation, EACH_TO_A_HALF);
    if (is_float(operation->result))
        destination = is_half && operation->source_count < 3 ? destination % BYTE_0 : DWORD;
    form->destination.select = destination;
    form->unused = is_half && destination == DWORD ? UNUSED_PAD : unused;
}

bool form_has_literal(const struct form *form)
{
    for (unsigned i = 0; i < form->operation.source_count; i++)
        if (form->sources[i].place == LITERAL)
            return true;
    return false;
}
