/* Reads an ALU instruction's constants from its encoding. LLVM's text will not do: it prints a
 * literal like the inline constant with the same bits, which means something else to a double or a
 * pair of halves, and some versions cut a literal to 16 bits or misprint it. */
#include "isa/emit.h"

/* The codes of sources, which are the same in every generation. */
enum {
    CODE_ZERO = 128,
    CODE_64 = 192,
    CODE_MINUS_16 = 208,
    CODE_FIRST_REAL = 240,
    CODE_SDWA = 249,
    CODE_LITERAL = 255,
};

static unsigned source_code(const struct emitter *e, unsigned position)
{
    enum {
        SCALAR_PREFIX = 2,
        DUAL_PREFIX = 0x32
    };
    uint32_t first = e->first_word, second = e->second_word;
    if (first >> 30 == SCALAR_PREFIX)
        return bit_field(first, 8 * position, 8);
    if (first >> 26 == DUAL_PREFIX)
        return bit_field(e->diverted_result ? first : second, 0, 9);
    if (first >> 31)
        return bit_field(second, 9 * position, 9);
    if (bit_field(first, 0, 9) == CODE_SDWA)
        return position ? bit_field(first, 9, 8) : bit_field(second, 0, 8);
    return bit_field(first, 0, 9);
}

struct operand literal_operand(const struct emitter *e)
{
    return (struct operand){.kind = OPERAND_INTEGER, .integer = e->last_word, .is_literal = true};
}

struct operand alu_source(struct emitter *e, unsigned index, unsigned position)
{
    static const double reals[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, RECIPROCAL_OF_TWO_PI};
    struct operand source = *operand_at(e, index);
    if (source.kind != OPERAND_INTEGER && source.kind != OPERAND_REAL)
        return source;

    unsigned code = source_code(e, position);
    source.is_literal = code == CODE_LITERAL;
    source.kind = OPERAND_INTEGER;
    if (source.is_literal) {
        source.integer = e->last_word;
    } else if (code >= CODE_ZERO && code <= CODE_MINUS_16) {
        source.integer = code <= CODE_64 ? (int)code - CODE_ZERO : CODE_64 - (int)code;
    } else if (code - CODE_FIRST_REAL < LENGTH(reals)) {
        source.kind = OPERAND_REAL;
        source.real = reals[code - CODE_FIRST_REAL];
    }
    return source;
}
