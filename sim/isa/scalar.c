/* The integer operations of the scalar ALU. Those on floats share the vector ALU's meanings. */
#include "isa/follow.h"
#include "isa/number.h"

typedef u32 any_u32 __attribute__((may_alias));
typedef i32 any_i32 __attribute__((may_alias));
typedef u64 any_u64 __attribute__((may_alias, aligned(4)));
typedef i64 any_i64 __attribute__((may_alias, aligned(4)));

/* The texts tell the translator whether SCC and the destination's old value are used. */
struct scalar_operation {
    step_function *run;
    const char *result_text, *condition_text;
    uint8_t result_words, a_words, b_words;
};

/* Defines d = result, then SCC = condition. Both may use the sources a and b, what the step is
 * given, and the old values of scc and of the destination. */
#define SCALAR(name, D, A, B, result, condition)                                                   \
    static step_function run_##name;                                                               \
    static const struct scalar_operation name = {run_##name,    #result,       #condition,         \
                                                 sizeof(D) / 4, sizeof(A) / 4, sizeof(B) / 4};     \
    static STEP(run_##name)                                                                        \
    {                                                                                              \
        any_##D *destination = (any_##D *)words_at(wave, step->dst);                               \
        A a = *(any_##A *)words_at(wave, step->src[0]);                                            \
        B b = *(any_##B *)words_at(wave, step->src[1]);                                            \
        const union given given = step->given;                                                     \
        u32 scc = wave->s[SLOT_SCC];                                                               \
        D old = *destination, d = (D)(result);                                                     \
        (void)a, (void)b, (void)scc, (void)old, (void)given;                                       \
        *destination = d;                                                                          \
        wave->s[SLOT_SCC] = (condition);                                                           \
        return proceed(wave, step);                                                                \
    }

#define BOTH_WIDTHS(name, result, condition)                                                       \
    SCALAR(name##_32, u32, u32, u32, result, condition)                                            \
    SCALAR(name##_64, u64, u64, u64, result, condition)

/* For shifts, bit numbers and fields, b has 32 bits at either width. */
#define BOTH_WIDTHS_BY(name, kind, result, condition)                                              \
    SCALAR(name##_32, kind##32, kind##32, u32, result, condition)                                  \
    SCALAR(name##_64, kind##64, kind##64, u32, result, condition)

#define WIDTH(x) (8 * sizeof(x))

static u64 unsigned_field(u64 value, u32 offset, u32 width)
{
    return width >= 64 ? value >> offset : value >> offset & ((UINT64_C(1) << width) - 1);
}

static i64 signed_field(i64 value, u32 offset, u32 width)
{
    if (width == 0 || width >= 64)
        return width ? value >> offset : 0;
    return (i64)((u64)(value >> offset) << (64 - width)) >> (64 - width);
}

static u64 whole_quads(u64 mask)
{
    mask |= mask >> 2 & 0x3333333333333333;
    return ((mask | mask >> 1) & 0x1111111111111111) * 0xf;
}

static u32 magnitude(u32 value)
{
    return (i32)value < 0 ? -value : value;
}

/* clang-format off */
SCALAR(add_u32, u32, u32, u32, a + b, d < a)
SCALAR(sub_u32, u32, u32, u32, a - b, b > a)
SCALAR(add_i32, i32, i32, i32, (i64)a + b, d != (i64)a + b)
SCALAR(sub_i32, i32, i32, i32, (i64)a - b, d != (i64)a - b)
SCALAR(addc_u32, u32, u32, u32, a + b + scc, d != (u64)a + b + scc)
SCALAR(subb_u32, u32, u32, u32, a - b - scc, (u64)b + scc > a)
SCALAR(add_u64, u64, u64, u64, a + b, scc)
SCALAR(sub_u64, u64, u64, u64, a - b, scc)
SCALAR(mul_u64, u64, u64, u64, a * b, scc)
SCALAR(shift_add, u32, u32, u32, (a << given.shift) + b, d != ((u64)a << given.shift) + b)
SCALAR(mul_i32, u32, u32, u32, a * b, scc)
SCALAR(mul_hi_u32, u32, u32, u32, (u64)a * b >> 32, scc)
SCALAR(mul_hi_i32, i32, i32, i32, (i64)a * b >> 32, scc)
SCALAR(min_i32, i32, i32, i32, MIN(a, b), a < b)
SCALAR(min_u32, u32, u32, u32, MIN(a, b), a < b)
SCALAR(max_i32, i32, i32, i32, MAX(a, b), a >= b)
SCALAR(max_u32, u32, u32, u32, MAX(a, b), a >= b)
SCALAR(abs_i32, u32, u32, u32, magnitude(a), d != 0)
SCALAR(absdiff_i32, u32, u32, u32, magnitude(a - b), d != 0)
SCALAR(extend_sign, i32, u32, u32, sign_extend(a, 8 * given.bytes), scc)
SCALAR(pack, u32, u32, u32, (a >> given.shifts.a & 0xffff) | b >> given.shifts.b << 16, scc)

BOTH_WIDTHS(mov, a, scc)
BOTH_WIDTHS(cmov, scc ? a : old, scc)
BOTH_WIDTHS(cselect, scc ? a : b, scc)
BOTH_WIDTHS(not, ~a, d != 0)
BOTH_WIDTHS(and, a & b, d != 0)
BOTH_WIDTHS(or, a | b, d != 0)
BOTH_WIDTHS(xor, a ^ b, d != 0)
BOTH_WIDTHS(andn1, ~a & b, d != 0)
BOTH_WIDTHS(andn2, a & ~b, d != 0)
BOTH_WIDTHS(orn1, ~a | b, d != 0)
BOTH_WIDTHS(orn2, a | ~b, d != 0)
BOTH_WIDTHS(nand, ~(a & b), d != 0)
BOTH_WIDTHS(nor, ~(a | b), d != 0)
BOTH_WIDTHS(xnor, ~(a ^ b), d != 0)
BOTH_WIDTHS(wqm, whole_quads(a), d != 0)
BOTH_WIDTHS(brev, reverse_bits(a, WIDTH(a)), scc)
BOTH_WIDTHS(bfm, ((UINT64_C(1) << a % WIDTH(d)) - 1) << b % WIDTH(d), scc)
BOTH_WIDTHS(bitset0, old & ~(UINT64_C(1) << a % WIDTH(d)), scc)
BOTH_WIDTHS(bitset1, old | UINT64_C(1) << a % WIDTH(d), scc)

BOTH_WIDTHS_BY(lshl, u, a << b % WIDTH(a), d != 0)
BOTH_WIDTHS_BY(lshr, u, a >> b % WIDTH(a), d != 0)
BOTH_WIDTHS_BY(ashr, i, a >> b % WIDTH(a), d != 0)
BOTH_WIDTHS_BY(bfe_u, u, unsigned_field(a, b % WIDTH(a), bit_field(b, 16, 7)), d != 0)
BOTH_WIDTHS_BY(bfe_i, i, signed_field(a, b % WIDTH(a), bit_field(b, 16, 7)), d != 0)
BOTH_WIDTHS_BY(bitcmp, u, 0, given.true_outcomes >> (a >> b % WIDTH(a) & 1) & 1)

#define COUNT(name, kind, result, condition)                                                       \
    SCALAR(name##_32, u32, kind##32, u32, result, condition)                                       \
    SCALAR(name##_64, u32, kind##64, u32, result, condition)

COUNT(bcnt0, u, WIDTH(a) - (u32)__builtin_popcountll(a), d != 0)
COUNT(bcnt1, u, __builtin_popcountll(a), d != 0)
COUNT(ff0, u, first_one_from_low(~a), scc)
COUNT(ff1, u, first_one_from_low(a), scc)
COUNT(flbit_b, u, first_one_from_high(a, WIDTH(a)), scc)
COUNT(flbit_i, i, first_unlike_sign(a, WIDTH(a)), scc)

/* The outcomes of a comparison, and of a test of one bit. */
enum { LT = 1, EQ = 2, GT = 4, CLEAR = 1, SET = 2 };
#define COMPARE(type) SCALAR(compare_##type, u32, type, type, 0, given.true_outcomes >> ((a >= b) + (a > b)) & 1)
COMPARE(u32)
COMPARE(i32)
COMPARE(u64)

enum form {
    PLAIN,
    IMMEDIATE,    /* the last source is 16 bits, extended by the type that the name ends in */
    UPDATE,       /* the same, and the destination is also the first source */
    SAVE_EXEC,    /* D = EXEC, then EXEC = S0 op EXEC */
};

#define WIDE(name, alias, signature_32, signature_64, run, form, given)                            \
    {"s_" name "32 s_" alias "32", signature_32, &run##_32, form, given},                           \
    {"s_" name "64 s_" alias "64", signature_64, &run##_64, form, given}
#define UNARY(name, run) WIDE(name, name, "b:b", "q:q", run, PLAIN, {0})
#define COUNTS(name, alias, run) WIDE(name, alias, "b:b", "b:q", run, PLAIN, {0})
#define SHIFT(name, signature, run) WIDE(name, name, "b:bb", signature, run, PLAIN, {0})
#define SAVES_EXEC(name, alias, run)                                                               \
    WIDE(name "_saveexec_b", alias "_saveexec_b", "b:b", "q:q", run, SAVE_EXEC, {0})
#define LOGIC(name, alias, run)                                                                    \
    WIDE(name "_b", alias "_b", "b:bb", "q:qq", run, PLAIN, {0}), SAVES_EXEC(name, alias, run)
#define COMPARES(name, outcomes)                                                                   \
    {"s_cmp_" name "_u32", ":bb", &compare_u32, PLAIN, {.true_outcomes = (outcomes)}},                                   \
    {"s_cmp_" name "_i32", ":bb", &compare_i32, PLAIN, {.true_outcomes = (outcomes)}},                                   \
    {"s_cmp_" name "_u64", ":qq", &compare_u64, PLAIN, {.true_outcomes = (outcomes)}},                                   \
    {"s_cmpk_" name "_u32", ":bb", &compare_u32, IMMEDIATE, {.true_outcomes = (outcomes)}},                              \
    {"s_cmpk_" name "_i32", ":bb", &compare_i32, IMMEDIATE, {.true_outcomes = (outcomes)}}

static const struct scalar_meaning {
    const char *names, *signature;
    const struct scalar_operation *operation;
    enum form form;
    union given given;
} meanings[] = {
    UNARY("mov_b", mov),
    {"s_movk_i32", "b:b", &mov_32, IMMEDIATE, {0}},
    UNARY("cmov_b", cmov),
    {"s_cmovk_i32", "b:b", &cmov_32, IMMEDIATE, {0}},
    WIDE("cselect_b", "cselect_b", "b:bb", "q:qq", cselect, PLAIN, {0}),

    {"s_add_u32 s_add_co_u32", "b:bb", &add_u32, PLAIN, {0}},
    {"s_sub_u32 s_sub_co_u32", "b:bb", &sub_u32, PLAIN, {0}},
    {"s_add_i32 s_add_co_i32", "b:bb", &add_i32, PLAIN, {0}},
    {"s_addk_i32 s_addk_co_i32", "b:bb", &add_i32, UPDATE, {0}},
    {"s_sub_i32 s_sub_co_i32", "b:bb", &sub_i32, PLAIN, {0}},
    {"s_addc_u32 s_add_co_ci_u32", "b:bb", &addc_u32, PLAIN, {0}},
    {"s_subb_u32 s_sub_co_ci_u32", "b:bb", &subb_u32, PLAIN, {0}},
    {"s_add_nc_u64", "q:qq", &add_u64, PLAIN, {0}},
    {"s_sub_nc_u64", "q:qq", &sub_u64, PLAIN, {0}},
    {"s_mul_u64", "q:qq", &mul_u64, PLAIN, {0}},
    {"s_lshl1_add_u32", "b:bb", &shift_add, PLAIN, {.shift = 1}},
    {"s_lshl2_add_u32", "b:bb", &shift_add, PLAIN, {.shift = 2}},
    {"s_lshl3_add_u32", "b:bb", &shift_add, PLAIN, {.shift = 3}},
    {"s_lshl4_add_u32", "b:bb", &shift_add, PLAIN, {.shift = 4}},
    {"s_mul_i32", "b:bb", &mul_i32, PLAIN, {0}},
    {"s_mulk_i32", "b:bb", &mul_i32, UPDATE, {0}},
    {"s_mul_hi_u32", "b:bb", &mul_hi_u32, PLAIN, {0}},
    {"s_mul_hi_i32", "b:bb", &mul_hi_i32, PLAIN, {0}},
    {"s_min_i32", "b:bb", &min_i32, PLAIN, {0}},
    {"s_min_u32", "b:bb", &min_u32, PLAIN, {0}},
    {"s_max_i32", "b:bb", &max_i32, PLAIN, {0}},
    {"s_max_u32", "b:bb", &max_u32, PLAIN, {0}},
    {"s_abs_i32", "b:b", &abs_i32, PLAIN, {0}},
    {"s_absdiff_i32", "b:bb", &absdiff_i32, PLAIN, {0}},
    {"s_sext_i32_i8", "b:b", &extend_sign, PLAIN, {.bytes = 1}},
    {"s_sext_i32_i16", "b:b", &extend_sign, PLAIN, {.bytes = 2}},
    {"s_pack_ll_b32_b16", "b:bb", &pack, PLAIN, {0}},
    {"s_pack_hl_b32_b16", "b:bb", &pack, PLAIN, {.shifts = {16, 0}}},
    {"s_pack_lh_b32_b16", "b:bb", &pack, PLAIN, {.shifts = {0, 16}}},
    {"s_pack_hh_b32_b16", "b:bb", &pack, PLAIN, {.shifts = {16, 16}}},

    LOGIC("and", "and", and),
    LOGIC("or", "or", or),
    LOGIC("xor", "xor", xor),
    LOGIC("andn2", "and_not1", andn2),
    LOGIC("orn2", "or_not1", orn2),
    LOGIC("nand", "nand", nand),
    LOGIC("nor", "nor", nor),
    LOGIC("xnor", "xnor", xnor),
    SAVES_EXEC("andn1", "and_not0", andn1),
    SAVES_EXEC("orn1", "or_not0", orn1),
    UNARY("not_b", not),
    UNARY("wqm_b", wqm),
    UNARY("brev_b", brev),

    SHIFT("lshl_b", "q:qb", lshl),
    SHIFT("lshr_b", "q:qb", lshr),
    SHIFT("ashr_i", "l:lb", ashr),
    SHIFT("bfe_u", "q:qb", bfe_u),
    SHIFT("bfe_i", "l:lb", bfe_i),
    SHIFT("bfm_b", "q:bb", bfm),
    WIDE("bitset0_b", "bitset0_b", "b:b", "q:b", bitset0, PLAIN, {0}),
    WIDE("bitset1_b", "bitset1_b", "b:b", "q:b", bitset1, PLAIN, {0}),
    COUNTS("bcnt0_i32_b", "bcnt0_i32_b", bcnt0),
    COUNTS("bcnt1_i32_b", "bcnt1_i32_b", bcnt1),
    COUNTS("ff0_i32_b", "ff0_i32_b", ff0),
    COUNTS("ff1_i32_b", "ctz_i32_b", ff1),
    COUNTS("flbit_i32_b", "clz_i32_u", flbit_b),
    {"s_flbit_i32 s_cls_i32", "b:b", &flbit_i_32, PLAIN, {0}},
    {"s_flbit_i32_i64 s_cls_i32_i64", "b:l", &flbit_i_64, PLAIN, {0}},

    COMPARES("eq", EQ),
    COMPARES("lg", LT | GT),
    COMPARES("lt", LT),
    COMPARES("le", LT | EQ),
    COMPARES("gt", GT),
    COMPARES("ge", GT | EQ),
    WIDE("bitcmp0_b", "bitcmp0_b", ":bb", ":qb", bitcmp, PLAIN, {.true_outcomes = CLEAR}),
    WIDE("bitcmp1_b", "bitcmp1_b", ":bb", ":qb", bitcmp, PLAIN, {.true_outcomes = SET}),
};
/* clang-format on */

static void emit_scalar(struct emitter *e, const struct scalar_operation *operation, place dst,
                        place a, place b)
{
    struct data_flow flow = flow_of_operation(e->instruction->name);
    flow.result_words = operation->result_words;
    flow.source_words[0] = operation->a_words;
    flow.source_words[1] = operation->b_words;
    flow.reads_result = strstr(operation->result_text, "old");
    flow.reads_scc = strstr(operation->result_text, "scc");
    flow.writes_scc = strcmp(operation->condition_text, "scc") != 0;
    flow.rejoins_lanes =
        dst == SCALAR_PLACE(SLOT_EXEC) && (operation == &or_32 || operation == &or_64);
    if (flow.reads_scc)
        note_read(e, SLOT_SCC, 1);
    if (flow.writes_scc)
        note_written(e, SLOT_SCC, 1);
    struct step *step = emit(e, operation->run);
    step->flow = flow;
    step->dst = dst;
    step->src[0] = a;
    step->src[1] = b;
}

static void translate_save_exec(struct emitter *e, const struct scalar_meaning *meaning)
{
    char type = meaning->signature[0];
    const struct scalar_operation *move = type == 'q' ? &mov_64 : &mov_32;
    note_read(e, SLOT_EXEC, type == 'q' ? 2 : 1);
    note_written(e, SLOT_EXEC, type == 'q' ? 2 : 1);
    struct operand given_source = alu_source(e, 1, 0);
    place exec = SCALAR_PLACE(SLOT_EXEC), saved = scalar_destination(e, operand_at(e, 0));
    place source = scalar_source(e, &given_source, type);
    if (source == saved) {
        source = SCALAR_PLACE(SLOT_MASK);
        emit_scalar(e, move, source, saved, 0);
    }
    emit_scalar(e, move, saved, exec, 0);
    emit_scalar(e, meaning->operation, exec, source, exec);
}

static place immediate(struct emitter *e)
{
    u32 bits = immediate_bits(e);
    return constant_scalar(e, strstr(e->instruction->name, "_u32") ? bits : (u32)(int16_t)bits);
}

static void translate_meaning(struct emitter *e, const struct scalar_meaning *meaning)
{
    const char *types = strchr(meaning->signature, ':') + 1;
    bool has_destination = meaning->signature[0] != ':';
    unsigned next = has_destination && meaning->form != UPDATE;

    place sources[2] = {0};
    for (unsigned i = 0; types[i] && i < LENGTH(sources); i++) {
        bool is_immediate = meaning->form != PLAIN && !types[i + 1];
        struct operand source = alu_source(e, next++, i);
        sources[i] = is_immediate ? immediate(e) : scalar_source(e, &source, types[i]);
    }
    expect_operands(e, next);
    place destination =
        has_destination ? scalar_destination(e, operand_at(e, 0)) : SCALAR_PLACE(SLOT_DISCARD);
    emit_scalar(e, meaning->operation, destination, sources[0], sources[1]);
    last_step(e)->given = meaning->given;
    if (last_step(e)->flow.reads_result)
        note_read(e, operand_at(e, 0)->index, operand_at(e, 0)->count);
}

bool translate_scalar(struct emitter *e)
{
    if (!after_prefix(e->instruction->name, "s_"))
        return false;
    for (size_t i = 0; i < LENGTH(meanings); i++) {
        if (names_include(meanings[i].names, e->instruction->name)) {
            if (meanings[i].form == SAVE_EXEC)
                translate_save_exec(e, &meanings[i]);
            else
                translate_meaning(e, &meanings[i]);
            return true;
        }
    }
    return false;
}
