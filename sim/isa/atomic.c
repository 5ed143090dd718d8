/* What each atomic does to the value in memory, for global and shared memory alike. */
#include "isa/access.h"
#include "isa/number.h"

#define COMBINE(name, type, result)                                                                \
    static u64 name(u64 old_bits, u64 data_bits, u64 second_bits)                                  \
    {                                                                                              \
        type old = (type)old_bits, data = (type)data_bits, second = (type)second_bits;             \
        (void)old, (void)second;                                                                   \
        return (u64)(result);                                                                      \
    }

#define PICK_FLOAT(pick, rule) float_bits(pick(float_from_bits(old), float_from_bits(data), rule))
#define PICK_DOUBLE(pick, rule)                                                                    \
    double_bits(pick(double_from_bits(old), double_from_bits(data), rule))

static u32 add_halves(u32 a, u32 b)
{
    return half_from_float(float_from_half(a) + float_from_half(b));
}

/* clang-format off */
COMBINE(swap, u64, data)
COMBINE(compare_swap, u64, old == second ? data : old)
COMBINE(compare_store, u64, old == data ? second : old)
COMBINE(add, u64, old + data)
COMBINE(sub, u64, old - data)
COMBINE(reverse_sub, u64, data - old)
COMBINE(clamped_sub, u64, old < data ? 0 : old - data)
COMBINE(increment, u64, old >= data ? 0 : old + 1)
COMBINE(decrement, u64, old == 0 || old > data ? data : old - 1)
COMBINE(and, u64, old & data)
COMBINE(or, u64, old | data)
COMBINE(xor, u64, old ^ data)
COMBINE(masked_or, u64, (old & ~data) | second)
COMBINE(min_u, u64, MIN(old, data))
COMBINE(max_u, u64, MAX(old, data))
COMBINE(min_i32, i32, MIN(old, data))
COMBINE(max_i32, i32, MAX(old, data))
COMBINE(min_i64, i64, MIN(old, data))
COMBINE(max_i64, i64, MAX(old, data))
COMBINE(add_f32, u32, float_bits(float_from_bits(old) + float_from_bits(data)))
COMBINE(add_f64, u64, double_bits(double_from_bits(old) + double_from_bits(data)))
COMBINE(min_f32, u32, PICK_FLOAT(lower_f32, SIGNALLING_NANS))
COMBINE(max_f32, u32, PICK_FLOAT(higher_f32, SIGNALLING_NANS))
COMBINE(min_f64, u64, PICK_DOUBLE(lower_f64, SIGNALLING_NANS))
COMBINE(max_f64, u64, PICK_DOUBLE(higher_f64, SIGNALLING_NANS))
COMBINE(min_num_f32, u32, PICK_FLOAT(lower_f32, NO_NANS))
COMBINE(max_num_f32, u32, PICK_FLOAT(higher_f32, NO_NANS))
COMBINE(min_num_f64, u64, PICK_DOUBLE(lower_f64, NO_NANS))
COMBINE(max_num_f64, u64, PICK_DOUBLE(higher_f64, NO_NANS))
COMBINE(add_f16_pair, u32, add_halves(old, data) | add_halves(old >> 16, data >> 16) << 16)

#define FLUSHED(bits) float_bits(flush_denormal(float_from_bits((u32)(bits))))
#define FLUSHING_INPUTS(name) COMBINE(name##_of_flushed, u32, name(FLUSHED(old), FLUSHED(data), 0))

FLUSHING_INPUTS(add_f32)
COMBINE(flushed_sum, u32, FLUSHED(add_f32(old, data, 0)))
FLUSHING_INPUTS(flushed_sum)
static combine_function *const add_f32_by_mode[] = {
    flushed_sum_of_flushed, flushed_sum, add_f32_of_flushed, add_f32};

/* A choice between two values makes no new denormal. */
#define CHOICE_BY_MODE(name)                                                                       \
    FLUSHING_INPUTS(name)                                                                          \
    static combine_function *const name##_by_mode[] = {                                            \
        name##_of_flushed, name, name##_of_flushed, name};

CHOICE_BY_MODE(min_f32)
CHOICE_BY_MODE(max_f32)
CHOICE_BY_MODE(min_num_f32)
CHOICE_BY_MODE(max_num_f32)

#define SINGLE(names, name) {names, name, 4, false, name##_by_mode}

/* Global memory before gfx11 has the short name. Shared memory, and gfx11, spell out the type. */
#define BOTH_WIDTHS(short_name, typed_name, combine_32, combine_64, has_second)                    \
    {short_name " " typed_name "32", combine_32, 4, has_second, NULL},                                   \
    {short_name "_x2 " typed_name "64", combine_64, 8, has_second, NULL}

static const struct atomic atomics[] = {
    BOTH_WIDTHS("swap", "swap_b", swap, swap, false),
    {"wrxchg_b32 storexchg_b32", swap, 4, false, NULL},
    {"wrxchg_b64 storexchg_b64", swap, 8, false, NULL},
    BOTH_WIDTHS("cmpswap", "cmpswap_b", compare_swap, compare_swap, true),
    {"cmpstore_b32", compare_swap, 4, true, NULL},
    {"cmpstore_b64", compare_swap, 8, true, NULL},
    {"cmpst_b32", compare_store, 4, true, NULL},
    {"cmpst_b64", compare_store, 8, true, NULL},
    BOTH_WIDTHS("add", "add_u", add, add, false),
    BOTH_WIDTHS("sub", "sub_u", sub, sub, false),
    {"rsub_u32", reverse_sub, 4, false, NULL},
    {"rsub_u64", reverse_sub, 8, false, NULL},
    {"csub csub_u32 sub_clamp_u32", clamped_sub, 4, false, NULL},
    BOTH_WIDTHS("inc", "inc_u", increment, increment, false),
    BOTH_WIDTHS("dec", "dec_u", decrement, decrement, false),
    BOTH_WIDTHS("and", "and_b", and, and, false),
    BOTH_WIDTHS("or", "or_b", or, or, false),
    BOTH_WIDTHS("xor", "xor_b", xor, xor, false),
    {"mskor_b32", masked_or, 4, true, NULL},
    {"mskor_b64", masked_or, 8, true, NULL},
    BOTH_WIDTHS("umin", "min_u", min_u, min_u, false),
    BOTH_WIDTHS("umax", "max_u", max_u, max_u, false),
    BOTH_WIDTHS("smin", "min_i", min_i32, min_i64, false),
    BOTH_WIDTHS("smax", "max_i", max_i32, max_i64, false),
    SINGLE("fmin min_f32", min_f32),
    SINGLE("fmax max_f32", max_f32),
    {"fmin_x2 min_f64", min_f64, 8, false, NULL},
    {"fmax_x2 max_f64", max_f64, 8, false, NULL},
    SINGLE("min_num_f32", min_num_f32),
    SINGLE("max_num_f32", max_num_f32),
    {"min_num_f64", min_num_f64, 8, false, NULL},
    {"max_num_f64", max_num_f64, 8, false, NULL},
    SINGLE("add_f32", add_f32),
    {"add_f64", add_f64, 8, false, NULL},
    {"pk_add_f16", add_f16_pair, 4, false, NULL},
};
/* clang-format on */

const struct atomic *find_atomic(const char *name)
{
    for (size_t i = 0; i < LENGTH(atomics); i++)
        if (names_include(atomics[i].names, name))
            return &atomics[i];
    return NULL;
}

static enum atomic_kind kind_of_atomic(const struct atomic *atomic)
{
    if (atomic->combine == compare_swap || atomic->combine == compare_store)
        return ATOMIC_COMPARE;
    return atomic->combine == swap ? ATOMIC_EXCHANGE : ATOMIC_UPDATE;
}

void describe_atomic(struct access_type *access)
{
    const struct atomic *atomic = access->atomic;
    access->bytes = (uint8_t)atomic->bytes;
    access->atomic_kind = kind_of_atomic(atomic);
    access->is_float_atomic = strstr(atomic->names, "_f");
    access->is_integer_add = atomic->combine == add;
}

/* The adder of the caches ignores the mode. On which targets it flushes, this follows LLVM's
 * feature for it, since the manuals contradict themselves. */
combine_function *flushing_combine(const struct atomic *atomic, const struct wave *wave,
                                   bool is_global)
{
    if (is_global && atomic->combine == add_f32)
        return target_has(&wave->worker->gpu->target, ATOMIC_ADD_KEEPS_DENORMALS)
                   ? add_f32
                   : add_f32_of_flushed;
    return atomic->flushing[bit_field(wave->s[SLOT_MODE], MODE_DENORMAL_SINGLE, 2)];
}
