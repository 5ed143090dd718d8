/* Translates a vector ALU instruction: finds its meaning, and wraps that in the steps which its
 * operands and modifiers call for. */
#include "isa/vector.h"

#include <stdio.h>

/* An instruction's operands, matched to its meaning. */
struct plan {
    struct meaning meaning;
    char result_type; /* 0 if only a mask comes out */
    const struct operand *destination, *mask_destination, *mask_source;
    unsigned source_count;
    char types[3];
    struct operand sources[3];
    struct operand vcc, exec; /* for an instruction that uses them without naming them */
    bool is_packed, is_scalar, writes_exec;
};

static bool find_in_tables(const char *name, struct meaning *meaning)
{
    static const struct meaning *const tables[] = {integer_meanings, float_meanings,
                                                   conversion_meanings, special_meanings};
    for (size_t i = 0; i < LENGTH(tables); i++) {
        for (const struct meaning *each = tables[i]; each->names; each++) {
            if (names_include(each->names, name)) {
                *meaning = *each;
                return true;
            }
        }
    }
    return false;
}

/* The packed, dual and scalar forms of an operation are looked up under its plain name. */
static bool find_meaning(const struct emitter *e, struct plan *plan)
{
    const char *name = e->instruction->name, *rest;
    char plain[48];
    plan->is_packed = after_prefix(name, "v_pk_");
    plan->is_scalar = after_prefix(name, "s_") || after_prefix(name, "v_s_");
    plan->writes_exec = after_prefix(name, "v_cmpx_");
    if ((rest = after_any_prefix(name, "v_cmp_ v_cmpx_ s_cmp_")))
        return find_comparison(rest, &plan->meaning);

    if ((rest = after_any_prefix(name, "v_pk_ v_dual_ v_s_ s_")))
        snprintf(plain, sizeof plain, "v_%s", rest);
    else if (target_has(e->target, ADD_ALWAYS_CARRIES) &&
             names_include("v_add_u32 v_sub_u32 v_subrev_u32", name))
        /* On gfx8 these have the carry out that later made them v_add_co_u32 and so on. */
        snprintf(plain, sizeof plain, "%.*s_co_u32", (int)(strlen(name) - strlen("_u32")), name);
    else
        snprintf(plain, sizeof plain, "%s", name);
    return find_in_tables(plain, &plan->meaning);
}

static void match_operands(struct emitter *e, struct plan *plan)
{
    plan->vcc = (struct operand){.kind = OPERAND_SCALAR, .index = SLOT_VCC, .count = mask_words(e)};
    plan->exec =
        (struct operand){.kind = OPERAND_SCALAR, .index = SLOT_EXEC, .count = mask_words(e)};
    static const struct operand for_scc = {.kind = OPERAND_SCALAR, .index = SLOT_MASK};
    const char *type = plan->meaning.signature;
    unsigned next = 0;

    if (*type != 'm') {
        plan->result_type = *type++;
        plan->destination = operand_at(e, next++);
    }
    if (*type == 'm') {
        bool only_exec = plan->writes_exec && target_has(e->target, CMPX_WRITES_ONLY_EXEC);
        plan->mask_destination = plan->is_scalar ? &for_scc
                                 : only_exec     ? &plan->exec
                                                 : operand_at(e, next++);
        type++;
    }
    for (type++; *type && *type != 'm'; type++) {
        bool is_destination = plan->meaning.flags & ACCUMULATES && !type[1];
        plan->types[plan->source_count] = *type;
        plan->sources[plan->source_count++] = *operand_at(e, is_destination ? 0 : next++);
    }
    if (*type == 'm')
        plan->mask_source =
            next < e->instruction->operand_count ? operand_at(e, next++) : &plan->vcc;
    expect_operands(e, next);
}

/* The K of v_fmaak_f32, v_madmk_f16 and their like. LLVM 21 misprints it if it is from 128 to 248.
 */
static void read_literal_k(const struct emitter *e, struct plan *plan)
{
    bool is_added = strstr(e->instruction->name, "ak_f");
    if (is_added || strstr(e->instruction->name, "mk_f"))
        plan->sources[is_added ? 2 : 1] =
            (struct operand){.kind = OPERAND_INTEGER, .integer = e->last_word, .is_literal = true};
}

static union given given_by(struct emitter *e, unsigned flags)
{
    if (flags & SIGNS_GIVEN)
        return (union given){.signed_sources = claim_list(e->instruction, "neg_lo", 1, 0)};
    if (flags & (NUMBERS_WIN | NANS_WIN))
        return (union given){.winning_nans = flags & NANS_WIN ? ALL_NANS : NO_NANS};
    return (union given){.inversion = flags & INVERTED ? UINT32_MAX : 0};
}

static void emit_operation(struct emitter *e, const struct plan *plan, const place *inputs,
                           place result)
{
    const struct meaning *meaning = &plan->meaning;
    bool swapped = meaning->flags & SWAPPED;
    struct step step = {
        .run = meaning->saturating && claim_flag(e->instruction, "clamp") ? meaning->saturating
                                                                          : meaning->run,
        .dst = result,
        .src = {inputs[swapped], inputs[!swapped], inputs[2]},
        .given = given_by(e, meaning->flags),
        .pc = e->pc,
    };
    if (plan->mask_destination)
        step.mask_dst = scalar_destination(e, plan->mask_destination);
    if (plan->mask_source)
        step.src[3] = scalar_source(e, plan->mask_source, 'q');
    emit_rounded(e, &step, plan->result_type);
}

static place emit_for_output(struct emitter *e, const struct plan *plan, const place *inputs)
{
    place result = temporary_rows(e, 2);
    emit_operation(e, plan, inputs, result);
    return emit_output(e, result, plan->result_type);
}

static place destination_of(struct emitter *e, const struct plan *plan)
{
    place destination = vector_written(e, plan->destination);
    return e->diverted_result ? e->diverted_result : destination;
}

static place emit_packed_half(struct emitter *e, const struct plan *plan, const place *raw,
                              uint32_t selects, uint32_t negates)
{
    place inputs[3] = {0};
    for (unsigned i = 0; i < plan->source_count; i++) {
        bool high = bit_field(selects, i, 1);
        struct operand modifiers = {.negate = bit_field(negates, i, 1)};
        if (is_16_bit(plan->types[i]))
            inputs[i] = emit_input(e, raw[i], &modifiers, plan->types[i], half_field(high));
        else
            inputs[i] = emit_input(e, raw[i] + high * sizeof(row), &modifiers, plan->types[i],
                                   WHOLE_REGISTER);
    }
    return emit_for_output(e, plan, inputs);
}

static void translate_packed(struct emitter *e, const struct plan *plan)
{
    struct instruction *instruction = e->instruction;
    place raw[3] = {0}, destination = destination_of(e, plan);
    for (unsigned i = 0; i < plan->source_count; i++)
        raw[i] = vector_source(e, &plan->sources[i], plan->types[i]);

    place low = emit_packed_half(e, plan, raw, claim_list(instruction, "op_sel", 1, 0),
                                 claim_list(instruction, "neg_lo", 1, 0));
    place high = emit_packed_half(e, plan, raw, claim_list(instruction, "op_sel_hi", 1, 7),
                                  claim_list(instruction, "neg_hi", 1, 0));
    if (is_16_bit(plan->result_type)) {
        emit_insert(e, destination, half_field(true), high, low);
    } else {
        emit_move(e, destination, low);
        emit_move(e, destination + sizeof(row), high);
    }
}

static bool read_sdwa_field(struct emitter *e, const char *modifier, struct field *field)
{
    const char *text = claim_text(e->instruction, modifier), *index;
    if (text && (index = after_prefix(text, "BYTE_")))
        *field = (struct field){8 * (*index & 3U), 8};
    else if (text && (index = after_prefix(text, "WORD_")))
        *field = half_field(*index == '1');
    else if (text && strcmp(text, "DWORD") == 0)
        *field = WHOLE_REGISTER;
    else if (text)
        refuse(e, "unknown modifier");
    return text;
}

/* LLVM shows it in the register's name, in op_sel, or in both. */
static bool selects_high_half(struct emitter *e, const struct operand *operand, char type,
                              unsigned position)
{
    if (!is_16_bit(type) && !operand->is_half)
        return false;
    return bit_field(claim_list(e->instruction, "op_sel", 1, 0), position, 1) || operand->is_high;
}

static bool is_indexed(const struct emitter *e, unsigned operand)
{
    return bit_field(e->mode, MODE_INDEXED_OPERANDS + operand, 1);
}

static place emit_source(struct emitter *e, const struct plan *plan, unsigned i, bool *has_dpp)
{
    const struct operand *operand = &plan->sources[i];
    char type = plan->types[i];
    if (plan->meaning.flags & MIXED_WIDTHS &&
        bit_field(claim_list(e->instruction, "op_sel_hi", 1, 0), i, 1))
        type = 'h';

    place raw = vector_source(e, operand, type);
    if (is_indexed(e, i) && operand->kind == OPERAND_VECTOR)
        raw = emit_indexed_read(e, raw);
    if (i == 0)
        *has_dpp = emit_dpp(e, &raw, type);

    bool high = plan->meaning.flags & READS_HIGH || selects_high_half(e, operand, type, i);
    struct field field = high ? half_field(true) : WHOLE_REGISTER;
    if (i < 2)
        read_sdwa_field(e, i ? "src1_sel" : "src0_sel", &field);
    return emit_input(e, raw, operand, type, field);
}

static void emit_sdwa_result(struct emitter *e, const struct plan *plan, place result,
                             struct field field)
{
    const char *unused = claim_text(e->instruction, "dst_unused");
    place destination = destination_of(e, plan);
    if (is_16_bit(plan->result_type))
        field.width = MIN(field.width, 16);
    if (unused && strcmp(unused, "UNUSED_SEXT") == 0) {
        result = emit_extract(e, result, (struct field){0, field.width}, true);
        field.width = 32 - field.first;
    }
    bool preserves = unused && strcmp(unused, "UNUSED_PRESERVE") == 0;
    emit_insert(e, destination, field, result, preserves ? destination : constant_rows(e, 0));
}

static void emit_16_bit_result(struct emitter *e, const struct plan *plan, place result)
{
    unsigned flags = plan->meaning.flags;
    bool high = flags & WRITES_HIGH ||
                selects_high_half(e, plan->destination, plan->result_type, plan->source_count);
    bool preserves = high || target_has(e->target, ALL_KEEP_HIGH_HALF) ||
                     (target_has(e->target, SOME_KEEP_HIGH_HALF) && flags & KEEPS_HIGH);
    place destination = destination_of(e, plan);
    emit_insert(e, destination, half_field(high), result,
                preserves ? destination : constant_rows(e, 0));
}

static void emit_result(struct emitter *e, const struct plan *plan, const place *inputs)
{
    char type = plan->result_type;
    struct field field = WHOLE_REGISTER;
    bool is_sdwa = read_sdwa_field(e, "dst_sel", &field);
    place destination = destination_of(e, plan);

    if (is_sdwa && (field.width < 32 || is_16_bit(type))) {
        emit_sdwa_result(e, plan, emit_for_output(e, plan, inputs), field);
    } else if (is_16_bit(type)) {
        emit_16_bit_result(e, plan, emit_for_output(e, plan, inputs));
    } else if (is_indexed(e, 3)) {
        emit_indexed_write(e, destination, emit_for_output(e, plan, inputs));
    } else if (needs_output_steps(e, type)) {
        place result = emit_for_output(e, plan, inputs);
        emit_move(e, destination, result);
        if (is_64_bit(type))
            emit_move(e, destination + sizeof(row), result + sizeof(row));
    } else {
        emit_operation(e, plan, inputs, destination);
    }
    ignore_modifiers(e->instruction, "dst_unused");
}

static STEP(copy_mask_to_exec)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_EXEC), scalar_pair(words_at(wave, step->src[0])));
    return proceed(wave, step);
}

static void translate_unpacked(struct emitter *e, const struct plan *plan)
{
    place inputs[3] = {0};
    bool has_dpp = false;
    for (unsigned i = 0; i < plan->source_count; i++)
        inputs[i] = emit_source(e, plan, i, &has_dpp);

    if (plan->writes_exec)
        note_written(e, SLOT_EXEC, mask_words(e));
    if (plan->result_type)
        emit_result(e, plan, inputs);
    else
        emit_operation(e, plan, inputs, 0);
    if (has_dpp && !plan->writes_exec)
        emit_restore_exec(e);
    if (plan->writes_exec && !target_has(e->target, CMPX_WRITES_ONLY_EXEC))
        emit(e, copy_mask_to_exec)->src[0] = scalar_destination(e, plan->mask_destination);
}

/* Floats in scalar registers: one lane does the work, whatever EXEC says. */
static void translate_on_scalars(struct emitter *e, struct plan *plan)
{
    place inputs[3] = {0};
    bool has_dpp;
    emit_first_lane_only(e);
    for (unsigned i = 0; i < plan->source_count; i++) {
        struct operand *source = &plan->sources[i];
        if (source->kind == OPERAND_SCALAR && source->index / 2 == SLOT_EXEC / 2) {
            note_read(e, source->index, source->count);
            source->index += SLOT_SAVED_EXEC - SLOT_EXEC;
        }
        inputs[i] = emit_source(e, plan, i, &has_dpp);
    }

    if (plan->result_type) {
        place result = emit_for_output(e, plan, inputs);
        emit_restore_exec(e);
        emit_read_lane_0(e, scalar_destination(e, plan->destination), result);
    } else {
        emit_operation(e, plan, inputs, 0);
        emit_restore_exec(e);
        note_written(e, SLOT_SCC, 1);
        emit_read_lane_0(e, SCALAR_PLACE(SLOT_SCC), SCALAR_PLACE(SLOT_MASK));
    }
}

bool translate_vector(struct emitter *e)
{
    struct plan plan = {.source_count = 0};
    if (!find_meaning(e, &plan))
        return false;
    match_operands(e, &plan);
    read_literal_k(e, &plan);
    if (bit_field(e->mode, MODE_INDEXED_OPERANDS, 4) && strpbrk(plan.meaning.signature, "qldwshx"))
        refuse(e, "indexed registers are simulated only for 32-bit operands");

    if (plan.is_packed)
        translate_packed(e, &plan);
    else if (plan.is_scalar)
        translate_on_scalars(e, &plan);
    else
        translate_unpacked(e, &plan);
    return true;
}
