/* What an ALU instruction computes in one lane, stated from AMD's manuals. One line defines it:
 *
 *     INTEGER("min_T", "u32 i32", "T = T T", 0, a < b ? a : b)
 *
 * The names leave out v_, s_, v_pk_, v_dual_ and v_s_, but where the scalar ALU differs they keep
 * the s_. One that ends in @8 holds only for gfx8. T stands for each type of the list in turn.
 *
 * The signature has the results, then the sources:
 *     u16 to u64, i16 to i64   integers, in a, b and c, extended to 128 bits; b32 means u32
 *     f16 to f64               floats, in x, y and z, and their bits in a, b and c
 *     r16 to r64               the same, whose denormals no mode flushes
 *     u16x2, f16x2             two halves in 32 bits
 *     flag                     a lane mask or SCC, in lane->flag
 *     vcc                      a flag that is always VCC, and is not written in the text
 * A prefix says where an operand is, if the text cannot choose: d: is the destination's old value,
 * k: a literal, imm: a 16-bit immediate, exec: is EXEC, acc: an accumulation register, and high: a
 * high half.
 *
 * The expression gives the exact result, which is then wrapped, saturated or rounded. */
#ifndef TEST_OPERATION_H
#define TEST_OPERATION_H

#include <math.h>

#include "../family.h"
#include "floats.h"

__extension__ typedef __int128 wide;

enum trait {
    SATURATES = 1 << 0,        /* an integer result takes the clamp modifier */
    ALWAYS_SATURATES = 1 << 1, /* and this one needs none */
    FLAG_IF_OVERFLOW = 1 << 2, /* the flag says that the exact result does not fit */
    FLAG_IF_NONZERO = 1 << 3,  /* the flag says that the result is not 0 */
    SAVES_EXEC = 1 << 4,       /* EXEC gets the result, and the destination the old EXEC */
    KEEPS_HALF = 1 << 5,       /* a 16-bit result leaves the other half alone on gfx9 too */
    TO_HIGH_HALF = 1 << 6,     /* a 16-bit result always goes there */
    EACH_TO_A_HALF = 1 << 7,   /* each source is converted into its own half of the result */
    MIXES_WIDTHS = 1 << 8,     /* op_sel_hi makes a source an f16 */
    SIGNS_IN_NEG = 1 << 9,     /* neg_lo says which sources are signed */
    FLUSHES = 1 << 10,         /* denormals of the result's width, in and out, in any mode */
    GFX8_NEVER_FLUSHES = 1 << 11,
    APPROXIMATE = 1 << 12, /* to one unit in the last place, and in no rounding mode */
    ANY_ZERO = 1 << 13,    /* the sign of a zero is not specified */
    TRUNCATES = 1 << 14,   /* rounds toward zero in any mode */
};

struct lane {
    wide integers[3];
    double floats[3];
    unsigned index, width; /* of the first source */
    bool is_ieee;
    enum rounding rounding; /* for the result's type */
    bool is_signed[3];      /* with SIGNS_IN_NEG */
    bool flag;
};

struct definition {
    const char *names, *types, *signature;
    unsigned traits;
    wide (*integer)(struct lane *lane);
    double (*real)(struct lane *lane);
};

void operation_define(const struct definition *definition);

#define DEFINE_ON_LINE(line, type, member, names, types, signature, traits, result)                \
    static type evaluate_##line(struct lane *lane)                                                 \
    {                                                                                              \
        wide a = lane->integers[0], b = lane->integers[1], c = lane->integers[2];                  \
        double x = lane->floats[0], y = lane->floats[1], z = lane->floats[2];                      \
        unsigned width = lane->width;                                                              \
        (void)a, (void)b, (void)c, (void)x, (void)y, (void)z, (void)width;                         \
        return (type)(result);                                                                     \
    }                                                                                              \
    __attribute__((constructor)) static void define_##line(void)                                   \
    {                                                                                              \
        static const struct definition definition = {names, types, signature, traits,              \
                                                     .member = evaluate_##line};                   \
        operation_define(&definition);                                                             \
    }
#define DEFINE(line, ...) DEFINE_ON_LINE(line, __VA_ARGS__)
#define INTEGER(...) DEFINE(__LINE__, wide, integer, __VA_ARGS__)
#define FLOAT(...) DEFINE(__LINE__, double, real, __VA_ARGS__)

static inline wide power_of_two(wide exponent)
{
    return (wide)1 << exponent;
}

static inline wide bits_of(wide value, wide first, wide count)
{
    return value >> first & (power_of_two(count) - 1);
}

static inline wide signed_bits_of(wide value, wide first, wide count)
{
    wide bits = bits_of(value, first, count);
    return count && bits >> (count - 1) ? bits - power_of_two(count) : bits;
}

enum role {
    ANY_PLACE,
    OLD_DESTINATION,
    LITERAL_ONLY,
    IMMEDIATE_ONLY,
    EXEC_ONLY,
    ACCUMULATOR_ONLY,
    HIGH_HALF_ONLY,
};

struct type {
    char kind; /* u, i, f or r; 0 if there is no such operand */
    unsigned width;
    bool is_pair;
    enum role role;
};

static inline bool is_float(struct type type)
{
    return type.kind == 'f' || type.kind == 'r';
}

/* A definition, at one type, under one of its mnemonics. */
struct operation {
    const struct definition *definition;
    struct type result, sources[3];
    unsigned source_count;
    bool writes_flag, reads_flag, flag_is_vcc;
    bool is_scalar; /* one value, in scalar registers */
    bool is_packed, is_dual, writes_exec;
};

static inline bool has_trait(const struct operation *operation, unsigned traits)
{
    return operation->definition->traits & traits;
}

/* False if nothing defines the mnemonic, on the rig's target. */
bool operation_find(const char *mnemonic, struct operation *operation);

#endif
