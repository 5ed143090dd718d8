/* Comparisons of the vector ALU: a few relations, swapped or inverted to give all the others. */
#include <stdio.h>

#include "isa/vector.h"

enum relation {
    LESS,
    EQUAL,
    LESS_OR_EQUAL,
    LESS_OR_GREATER,
    ORDERED,
    RELATIONS,
};

/* Whether the mask has the bit for the class of a value. That is given by its high word, and by
 * whether any bit below is set. */
INLINE bool is_of_class(u32 high, bool has_low, u32 mask, unsigned exponent_bits)
{
    u32 magnitude = (high & 0x7fffffff) | has_low, smallest = 1U << (31 - exponent_bits);
    u32 infinity = 0x80000000 - smallest;
    u32 size = (magnitude > 0) + (magnitude >= smallest) + (magnitude >= infinity);
    u32 of_number = high >> 31 ? 5 - size : 6 + size, of_nan = magnitude >= infinity + smallest / 2;
    return mask >> (magnitude > infinity ? of_nan : of_number) & 1;
}

#define COMPARE(name, type, test) VECTOR_WITH_FLAG(name##_##type, none, type, type, none, 0, test)
#define COMPARE_FLOATS(type)                                                                       \
    COMPARE(less, type, a < b)                                                                     \
    COMPARE(equal, type, a == b)                                                                   \
    COMPARE(less_or_equal, type, a <= b)                                                           \
    COMPARE(less_or_greater, type, (a < b) | (a > b))                                              \
    COMPARE(ordered, type, !isunordered(a, b))

/* clang-format off */
COMPARE(less, u32, a < b)
COMPARE(less, i32, a < b)
COMPARE(less, u64, a < b)
COMPARE(less, i64, a < b)
COMPARE(equal, u32, a == b)
COMPARE(equal, u64, a == b)
COMPARE_FLOATS(f32)
COMPARE_FLOATS(f64)
BY_LANE(never, none, none, none, none, 0)
BY_LANE(always, none, none, none, none, flag = true)
BY_LANE(class_f16, none, u32, u32, none, flag = is_of_class(a << 16, false, b, 5))
VECTOR_WITH_FLAG(class_f32, none, u32, u32, none, 0, is_of_class(a, false, b, 8))
VECTOR_WITH_FLAG(class_f64, none, u64, u32, none, 0, is_of_class((u32)(a >> 32), (u32)a, b, 11))
/* clang-format on */

#define FLOAT_RELATIONS(type)                                                                      \
    less_##type, equal_##type, less_or_equal_##type, less_or_greater_##type, ordered_##type

static const struct compared_type {
    const char *name, *signature;
    step_function *relations[RELATIONS];
} types[] = {
    {"u16", "m:ww", {less_u32, equal_u32}},  {"i16", "m:ss", {less_i32, equal_u32}},
    {"u32", "m:bb", {less_u32, equal_u32}},  {"i32", "m:bb", {less_i32, equal_u32}},
    {"u64", "m:qq", {less_u64, equal_u64}},  {"i64", "m:ll", {less_i64, equal_u64}},
    {"f16", "m:hh", {FLOAT_RELATIONS(f32)}}, {"f32", "m:ff", {FLOAT_RELATIONS(f32)}},
    {"f64", "m:dd", {FLOAT_RELATIONS(f64)}},
};

/* The first entry counts whose relation the type has. */
static const struct predicate {
    const char *name;
    enum relation relation;
    unsigned flags;
} predicates[] = {
    {"lt", LESS, 0},
    {"gt", LESS, SWAPPED},
    {"eq", EQUAL, 0},
    {"le", LESS_OR_EQUAL, 0},
    {"ge", LESS_OR_EQUAL, SWAPPED},
    {"le", LESS, SWAPPED | INVERTED},
    {"ge", LESS, INVERTED},
    {"lg", LESS_OR_GREATER, 0},
    {"o", ORDERED, 0},
    {"ne", EQUAL, INVERTED},
    {"neq", EQUAL, INVERTED},
    {"nlt", LESS, INVERTED},
    {"ngt", LESS, SWAPPED | INVERTED},
    {"nle", LESS_OR_EQUAL, INVERTED},
    {"nge", LESS_OR_EQUAL, SWAPPED | INVERTED},
    {"nlg", LESS_OR_GREATER, INVERTED},
    {"u", ORDERED, INVERTED},
};

static bool find_predicate(const char *name, const struct compared_type *type,
                           struct meaning *meaning)
{
    *meaning = (struct meaning){.signature = type->signature};
    if (names_include("f t tru", name))
        meaning->run = *name == 'f' ? never : always;
    for (size_t i = 0; i < LENGTH(predicates) && !meaning->run; i++) {
        if (strcmp(predicates[i].name, name) == 0) {
            meaning->run = type->relations[predicates[i].relation];
            meaning->flags = predicates[i].flags;
        }
    }
    return meaning->run;
}

bool find_comparison(const char *name, struct meaning *meaning)
{
    static const struct meaning classes[] = {
        {"class_f16", "m:xb", class_f16, RAW_SOURCES, NULL},
        {"class_f32", "m:fb", class_f32, RAW_SOURCES, NULL},
        {"class_f64", "m:db", class_f64, RAW_SOURCES, NULL},
    };
    for (size_t i = 0; i < LENGTH(classes); i++) {
        if (strcmp(classes[i].names, name) == 0) {
            *meaning = classes[i];
            return true;
        }
    }

    char predicate[8], type[8];
    if (sscanf(name, "%7[a-z]_%7s", predicate, type) != 2)
        return false;
    for (size_t i = 0; i < LENGTH(types); i++)
        if (strcmp(types[i].name, type) == 0)
            return find_predicate(predicate, &types[i], meaning);
    return false;
}
