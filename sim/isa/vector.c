/* Translates a vector ALU instruction: finds its meaning, and wraps that in the steps which its
 * operands and modifiers call for. */
#include "isa/vector.h"

#include <stdio.h>

#include "isa/follow.h"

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

/* The K of v_fmaak_f32, v_madmk_f16 and their like is a literal with no field of its own. */
static struct operand read_source(struct emitter *e, unsigned index, unsigned source)
{
    const char *name = e->instruction->name;
    unsigned k = strstr(name, "ak_f") ? 2 : strstr(name, "mk_f") ? 1 : UINT32_MAX;
    return source == k ? literal_operand(e) : alu_source(e, index, source - (source > k));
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
        unsigned i = plan->source_count++;
        plan->types[i] = *type;
        if (plan->meaning.flags & ACCUMULATES && !type[1])
            plan->sources[i] = *operand_at(e, 0);
        else
            plan->sources[i] = read_source(e, next++, i);
    }
    if (*type == 'm')
        plan->mask_source =
            next < e->instruction->operand_count ? operand_at(e, next++) : &plan->vcc;
    expect_operands(e, next);

    for (unsigned i = 0; plan->meaning.flags & MIXED_WIDTHS && i < plan->source_count; i++)
        if (bit_field(claim_list(e->instruction, "op_sel_hi", 1, 0), i, 1))
            plan->types[i] = 'h';
}

static union given given_by(struct emitter *e, unsigned flags)
{
    if (flags & SIGNS_GIVEN)
        return (union given){.signed_sources = claim_list(e->instruction, "neg_lo", 1, 0)};
    if (flags & NANS_WIN)
        return (union given){.winning_nans = ALL_NANS};
    if (flags & CHOOSES) {
        bool numbers_win = flags & NUMBERS_WIN || !mode_has(e, MODE_IEEE);
        return (union given){.winning_nans = numbers_win ? NO_NANS : SIGNALLING_NANS};
    }
    if (flags & QUIETS_HALVES)
        return (union given){.quiet_bit = mode_has(e, MODE_IEEE) ? 0x200 : 0};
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
        .flow = flow_of_operation(e->instruction->name),
    };
    step.flow.result_words = words_of(plan->result_type);
    for (unsigned i = 0; i < plan->source_count; i++)
        step.flow.source_words[i < 2 ? i ^ swapped : i] = words_of(plan->types[i]);
    step.flow.source_words[3] = plan->mask_source ? (uint8_t)mask_words(e) : 0;
    if (plan->mask_destination)
        step.mask_dst = scalar_destination(e, plan->mask_destination);
    if (plan->mask_source)
        step.src[3] = scalar_source(e, plan->mask_source, 'q');
    emit_rounded(e, &step, plan->result_type, meaning->flags);
}

static place emit_for_output(struct emitter *e, const struct plan *plan, const place *inputs)
{
    place result = temporary_rows(e, 2);
    emit_operation(e, plan, inputs, result);
    return emit_output(e, result, plan->result_type, plan->meaning.flags);
}

static place destination_of(struct emitter *e, const struct plan *plan)
{
    place destination = vector_written(e, plan->destination);
    return e->diverted_result ? e->diverted_result : destination;
}

/* One part of a packed source, as op_sel and neg_lo or op_sel_hi and neg_hi say. */
static place emit_part(struct emitter *e, place raw, char type, unsigned flags, unsigned source,
                       bool is_upper)
{
    uint32_t selects = is_upper ? claim_list(e->instruction, "op_sel_hi", 1, 7)
                                : claim_list(e->instruction, "op_sel", 1, 0);
    uint32_t negates = claim_list(e->instruction, is_upper ? "neg_hi" : "neg_lo", 1, 0);
    bool high = bit_field(selects, source, 1);
    struct operand modifiers = {.negate = bit_field(negates, source, 1)};
    if (is_16_bit(type))
        return emit_input(e, raw, &modifiers, type, flags, half_field(high));
    return emit_input(e, raw + high * sizeof(row), &modifiers, type, flags, WHOLE_REGISTER);
}

static place emit_packed_half(struct emitter *e, const struct plan *plan, const place *raw,
                              bool is_upper)
{
    place inputs[3] = {0};
    for (unsigned i = 0; i < plan->source_count; i++)
        inputs[i] = emit_part(e, raw[i], plan->types[i], plan->meaning.flags, i, is_upper);
    return emit_for_output(e, plan, inputs);
}

static void emit_packed(struct emitter *e, const struct plan *plan, const place *raw)
{
    place low = emit_packed_half(e, plan, raw, false), high = emit_packed_half(e, plan, raw, true);
    place destination = destination_of(e, plan);
    if (is_16_bit(plan->result_type)) {
        emit_insert(e, destination, half_field(true), high, low);
    } else {
        emit_move(e, destination, low);
        emit_move(e, destination + sizeof(row), high);
    }
}

static bool is_pair(char type)
{
    return type == 'p' || type == 'n';
}

/* A dot product of pairs takes the modifiers of a packed operation. Its addend has one part. */
static place emit_dot_source(struct emitter *e, const struct plan *plan, unsigned i, place raw)
{
    struct instruction *instruction = e->instruction;
    bool low_is_high = bit_field(claim_list(instruction, "op_sel", 1, 0), i, 1);
    bool high_is_high = bit_field(claim_list(instruction, "op_sel_hi", 1, 7), i, 1);
    bool negates_low = bit_field(claim_list(instruction, "neg_lo", 1, 0), i, 1);
    bool negates_high = bit_field(claim_list(instruction, "neg_hi", 1, 0), i, 1);
    const struct operand *operand = &plan->sources[i];
    if (operand->negate || operand->absolute ||
        (!is_pair(plan->types[i]) && (low_is_high || negates_high)) ||
        (plan->types[0] == 'n' && negates_low))
        refuse(e, "unknown modifier");
    if (!is_pair(plan->types[i]))
        return emit_part(e, raw, plan->types[i], RAW_SOURCES, i, false);
    if (!low_is_high && high_is_high && !negates_low && !negates_high)
        return raw;

    char type = plan->types[i] == 'p' ? 'x' : 'w';
    place low = emit_part(e, raw, type, RAW_SOURCES, i, false);
    place high = emit_part(e, raw, type, RAW_SOURCES, i, true), pair = temporary_rows(e, 1);
    emit_insert(e, pair, half_field(true), high, low);
    return pair;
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
static bool selects_high_half(struct emitter *e, const struct operand *operand, unsigned position)
{
    return bit_field(claim_list(e->instruction, "op_sel", 1, 0), position, 1) || operand->is_high;
}

static bool is_indexed(const struct emitter *e, unsigned operand)
{
    return bit_field(e->mode, MODE_INDEXED_OPERANDS + operand, 1);
}

/* Encodings without op_sel put a real constant in both halves. For v_dot2_f32_f16, the manuals
 * make it a float and LLVM a half, so that is refused. */
static place emit_real_pair(struct emitter *e, const struct plan *plan, unsigned i)
{
    if (!(plan->meaning.flags & ACCUMULATES))
        refuse(e, "unknown operand");
    return constant_rows(e, half_from_float((f32)plan->sources[i].real) * 0x10001);
}

/* The source in every lane, before any modifier. */
static place emit_raw_source(struct emitter *e, const struct plan *plan, unsigned i)
{
    const struct operand *operand = &plan->sources[i];
    char type = plan->types[i];
    bool is_packed_fmac = plan->is_packed && plan->meaning.flags & ACCUMULATES;
    if (operand->kind == OPERAND_REAL &&
        (type == 'p' || (is_packed_fmac && target_has(e->target, PACKED_FMAC_REPEATS))))
        return emit_real_pair(e, plan, i);

    place raw = vector_source(e, operand, type);
    if (is_indexed(e, i) && operand->kind == OPERAND_VECTOR)
        raw = emit_indexed_read(e, raw);
    return raw;
}

static place emit_source(struct emitter *e, const struct plan *plan, unsigned i, place raw)
{
    if (is_pair(plan->types[0]))
        return emit_dot_source(e, plan, i, raw);
    const struct operand *operand = &plan->sources[i];
    char type = plan->types[i];
    unsigned flags = plan->meaning.flags;
    bool has_halves = is_16_bit(type) || operand->is_half || (flags & LAST_HAS_HALVES && i == 2);
    bool high = flags & READS_HIGH || (has_halves && selects_high_half(e, operand, i));
    struct field field = high ? half_field(true) : WHOLE_REGISTER;
    if (i < 2)
        read_sdwa_field(e, i ? "src1_sel" : "src0_sel", &field);
    return emit_input(e, raw, operand, type, flags, field);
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
    bool high = flags & WRITES_HIGH || selects_high_half(e, plan->destination, plan->source_count);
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
    } else if (needs_output_steps(e, type, plan->meaning.flags)) {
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

static void emit_unpacked(struct emitter *e, const struct plan *plan, const place *raw)
{
    place inputs[3] = {0};
    for (unsigned i = 0; i < plan->source_count; i++)
        inputs[i] = emit_source(e, plan, i, raw[i]);
    if (plan->result_type)
        emit_result(e, plan, inputs);
    else
        emit_operation(e, plan, inputs, 0);
}

static void translate_on_lanes(struct emitter *e, const struct plan *plan)
{
    /* All are read before DPP changes EXEC, which may be one of them. */
    place raw[3] = {0};
    for (unsigned i = 0; i < plan->source_count; i++)
        raw[i] = emit_raw_source(e, plan, i);
    bool has_dpp = emit_dpp(e, &raw[0], plan->types[0]);

    (plan->is_packed ? emit_packed : emit_unpacked)(e, plan, raw);
    if (plan->writes_exec)
        note_written(e, SLOT_EXEC, mask_words(e));
    if (has_dpp && !plan->writes_exec)
        emit_restore_exec(e);
    if (plan->writes_exec && !target_has(e->target, CMPX_WRITES_ONLY_EXEC)) {
        uint8_t words = (uint8_t)mask_words(e);
        struct step *step = emit(e, copy_mask_to_exec);
        step->dst = SCALAR_PLACE(SLOT_EXEC);
        step->src[0] = scalar_destination(e, plan->mask_destination);
        step->flow = (struct data_flow){
            .rule = FLOW_BITWISE, .source_words = {words}, .result_words = words};
    }
}

/* Floats in scalar registers: one lane does the work, whatever EXEC says. */
static void translate_on_scalars(struct emitter *e, const struct plan *plan)
{
    place inputs[3] = {0};
    for (unsigned i = 0; i < plan->source_count; i++)
        inputs[i] = emit_raw_source(e, plan, i);
    emit_first_lane_only(e);
    for (unsigned i = 0; i < plan->source_count; i++)
        inputs[i] = emit_source(e, plan, i, inputs[i]);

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
    if (bit_field(e->mode, MODE_INDEXED_OPERANDS, 4) &&
        strpbrk(plan.meaning.signature, "qldwshxpn"))
        refuse(e, "indexed registers are simulated only for 32-bit operands");

    if (plan.is_scalar)
        translate_on_scalars(e, &plan);
    else
        translate_on_lanes(e, &plan);
    return true;
}
