/* Usage: generate SEED FUNCTIONS
 * Prints HIP source of random functions for both host and device. They are built from the
 * operations of operations.h, whose results are defined to the bit. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "../random.h"
#include "shape.h"

#define LENGTH(array) (unsigned)(sizeof(array) / sizeof((array)[0]))
#define PICK(array) (array)[random_below(&state, LENGTH(array))]

enum {
    DEPTH = 3,
};

enum kind {
    INTEGER = 1,
    REAL = 2,
    PACKED_INTEGER = 4,
    PACKED_REAL = 8,
    SCALAR = INTEGER | REAL,
    ANY = 15,
};

static const struct type {
    const char *name;
    enum kind kind;
} types[] = {
    {"i8", INTEGER},
    {"u8", INTEGER},
    {"i16", INTEGER},
    {"u16", INTEGER},
    {"i32", INTEGER},
    {"u32", INTEGER},
    {"i32", INTEGER},
    {"u32", INTEGER},
    {"i64", INTEGER},
    {"u64", INTEGER},
    {"f16", REAL},
    {"f32", REAL},
    {"f32", REAL},
    {"f64", REAL},
    {"i16x2", PACKED_INTEGER},
    {"u16x2", PACKED_INTEGER},
    {"u8x4", PACKED_INTEGER},
    {"f16x2", PACKED_REAL},
    {"f32x2", PACKED_REAL},
};

/* In a pattern, @ is an operand of the same type, $ one of any scalar type, % the type's name,
 * # a small number, C a condition and P the name of a packed type. */
static const struct operation {
    unsigned kinds;
    const char *pattern;
} operations[] = {
    {ANY, "%(@ + @)"},
    {ANY, "%(@ - @)"},
    {ANY, "%(@ * @)"},
    {ANY, "%(%(@ * @) + @)"},
    {ANY, "%(-@)"},
    {ANY, "%(C ? @ : @)"},
    {ANY, "least(@, @)"},
    {ANY, "greatest(@, @)"},
    {ANY, "greatest(least(@, @), @)"},
    {ANY, "pick(@, @, @, convert<u32>($))"},
    {ANY, "call(@, @)"},
    {SCALAR, "convert<%>($)"},
    {SCALAR, "convert<%>($)"},
    {SCALAR, "convert<%>(x.P_[# & 3][# & 1])"},
    {SCALAR, "divide(@, @)"},
    {SCALAR, "magnitude(@)"},
    {INTEGER | PACKED_INTEGER, "%(@ & @)"},
    {INTEGER | PACKED_INTEGER, "%(@ | @)"},
    {INTEGER | PACKED_INTEGER, "%(@ ^ @)"},
    {INTEGER | PACKED_INTEGER, "%(~@)"},
    {INTEGER | PACKED_INTEGER, "shift_left(@, @)"},
    {INTEGER | PACKED_INTEGER, "shift_right(@, @)"},
    {INTEGER, "shift_left(@, %(#))"},
    {INTEGER, "shift_right(@, %(#))"},
    {INTEGER, "%(shift_right(@, %(#)) & ((1ULL << #) - 1))"},
    {INTEGER, "%(shift_left(@, %(#)) + @)"},
    {INTEGER, "%((@ & 0xff00ff) | (@ & ~0xff00ff))"},
    {INTEGER, "modulo(@, @)"},
    {INTEGER, "divide(@, %(#))"},
    {INTEGER, "%(C)"},
    {INTEGER, "rotate(@, @)"},
    {INTEGER, "high_product(@, @)"},
    {INTEGER, "saturating_add(@, @)"},
    {INTEGER, "saturating_subtract(@, @)"},
    {INTEGER, "ones(@)"},
    {INTEGER, "leading_zeros(@)"},
    {INTEGER, "trailing_zeros(@)"},
    {INTEGER, "swap_bytes(@)"},
    {INTEGER, "reverse_bits(@)"},
    {REAL, "fused(@, @, @)"},
    {REAL, "fused(@, %(-@), magnitude(@))"},
    {REAL, "round_down(@)"},
    {REAL, "round_up(@)"},
    {REAL, "round_in(@)"},
    {REAL, "round_even(@)"},
    {REAL, "least(greatest(@, %(0)), %(1))"},
    {REAL, "clamp_or_nan(@, @, @)"},
    {REAL, "with_sign(@, x.i32_[# & 3])"},
    {PACKED_INTEGER | PACKED_REAL, "swap_first_two(@)"},
    {PACKED_INTEGER | PACKED_REAL, "with_element(@, # & 1, $)"},
};

static const char *const conditions[] = {
    "(@ < @)",  "(@ <= @)", "(@ > @)",   "(@ >= @)", "(@ == @)", "(@ != @)",
    "!(@ < @)", "!(@ > @)", "!(@ <= @)", "(C && C)", "(C != C)", "is_special(@)",
};

static const char *const integers[] = {"0",      "1",       "-1",         "7",
                                       "64",     "-16",     "65",         "255",
                                       "0x8000", "0x12345", "0x80000000", "0xfffffffe1"};
/* No zero: clang 17 takes 0 - x for -x. */
static const char *const reals[] = {"0.25", "1.0", "-0.5", "2.0", "-4.0",
                                    "0.1",  "3.0", "1e-5", "6e4"};

static uint64_t state;
static const struct type *variables[RESULTS];
static unsigned variable_count;
static bool uniform; /* such expressions go to the scalar unit */

static void print_expression(const struct type *type, int depth);

static const struct type *pick_type(unsigned kinds)
{
    const struct type *type;
    do
        type = &PICK(types);
    while (!(type->kind & kinds));
    return type;
}

static void print_pattern(const char *pattern, const struct type *type, int depth)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '@')
            print_expression(type, depth - 1);
        else if (*at == '$')
            print_expression(pick_type(SCALAR), depth - 1);
        else if (*at == '%')
            fputs(type->name, stdout);
        else if (*at == '#')
            printf("%u", random_below(&state, 2) ? random_below(&state, 40)
                                                 : 8U << random_below(&state, 2));
        else if (*at == 'C')
            print_pattern(PICK(conditions), pick_type(SCALAR), depth - 1);
        else if (*at == 'P')
            fputs(pick_type(ANY & ~SCALAR)->name, stdout);
        else
            putchar(*at);
    }
}

static void print_leaf(const struct type *type)
{
    unsigned choice = random_below(&state, 10), variable = random_below(&state, RESULTS);
    if (choice < 2)
        printf("constant<%s>(%s)", type->name,
               type->kind & (REAL | PACKED_REAL) ? PICK(reals) : PICK(integers));
    else if (!uniform && variable < variable_count && variables[variable] == type)
        printf("v%u", variable);
    else
        printf("%c.%s_[%u]", uniform || choice == 2 ? 'u' : 'x', type->name,
               random_below(&state, INPUTS));
}

static void print_expression(const struct type *type, int depth)
{
    if (depth <= 0 || (depth < DEPTH && random_below(&state, 4) == 0)) {
        print_leaf(type);
        return;
    }
    const struct operation *operation;
    do
        operation = &PICK(operations);
    while (!(operation->kinds & type->kind));
    print_pattern(operation->pattern, type, depth);
}

static void print_statement(unsigned index)
{
    const struct type *type = pick_type(ANY);
    uniform = type->kind & SCALAR && random_below(&state, 3) == 0;
    printf("    %s v%u = ", type->name, index);
    print_expression(type, DEPTH);
    variables[variable_count++] = type;

    switch (random_below(&state, 8)) {
    case 0:
        print_pattern(";\n    if (C)", type, DEPTH);
        printf("\n        v%u = ", index);
        print_expression(type, DEPTH);
        break;
    case 1:
        printf(";\n    for (int i = %c.u8_[0] %% 5; i > 0; i--)\n        v%u = %s(v%u + ",
               uniform ? 'u' : 'x', index, type->name, index);
        print_pattern("@)", type, DEPTH);
        break;
    default:
        break;
    }
    printf(";\n    record(results[%u], v%u);\n", index, index);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: generate SEED FUNCTIONS\n", stderr);
        return 2;
    }
    state = strtoull(argv[1], NULL, 10);
    unsigned functions = (unsigned)strtoul(argv[2], NULL, 10);

    puts("#include \"harness.h\"");
    for (unsigned function = 0; function < functions; function++) {
        printf("\nFUNCTION(function_%u)\n{\n", function);
        variable_count = 0;
        for (unsigned i = 0; i < RESULTS; i++)
            print_statement(i);
        puts("}");
    }
    puts("\nint main(int argc, char **argv)\n{\n    start(argc, argv);");
    for (unsigned function = 0; function < functions; function++)
        printf("    compare<function_%u>(\"function_%u of seed %s\");\n", function, function,
               argv[1]);
    puts("    return sample_finish();\n}");
    return fclose(stdout) != 0;
}
