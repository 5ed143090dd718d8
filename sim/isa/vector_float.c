/* Floating-point arithmetic of the vector ALU. Halves are computed as floats, which have enough
 * bits that rounding twice does no harm to a sum or a product. */
#include "isa/vector.h"

/* Not fused, and denormals are flushed in any mode. */
INLINE f32 multiply_add(f32 a, f32 b, f32 c)
{
    f32 product = flush_denormal(flush_denormal(a) * flush_denormal(b));
    return flush_denormal(product + flush_denormal(c));
}

/* A float whose last bit records any loss, so that it rounds to the right half. */
INLINE f32 round_to_odd(f64 exact)
{
    u64 bits = double_bits(exact), lost = (UINT64_C(1) << 29) - 1;
    return (f32)double_from_bits((bits | ((bits & lost) + lost)) & ~lost);
}

static f64 flush_half(f64 value)
{
    return fabs(value) < SMALLEST_NORMAL_HALF ? copysign(0, value) : value;
}

static f64 multiply_add_halves(f32 a, f32 b, f32 c)
{
    f64 product = flush_half(round_to_half(flush_half(a) * flush_half(b)));
    return flush_half(round_to_half(product + flush_half(c)));
}

#define LOWER(a, b) lower_f32(a, b, given.winning_nans)
#define HIGHER(a, b) higher_f32(a, b, given.winning_nans)

static f32 median(f32 a, f32 b, f32 c, union given given)
{
    if (isnan(a) || isnan(b) || isnan(c))
        return LOWER(LOWER(a, b), c);
    return HIGHER(LOWER(a, b), LOWER(HIGHER(a, b), c));
}

static f64 fraction(f64 value, f64 below_one)
{
    f64 difference = fabs(value - floor(value));
    return difference > below_one ? below_one : difference;
}

/* The exponent is that of a normal double. */
INLINE f64 power_of_two(i32 exponent)
{
    return double_from_bits((u64)(u32)(exponent + 1023) << 52);
}

/* Only the last product can round, since one that is denormal before it ends as 0. */
INLINE f64 scale_double(f64 value, i32 exponent)
{
    i32 last = MIN(MAX(exponent, -1000), 1000), rest = MIN(MAX(exponent, -2200), 2200) - last;
    return value * power_of_two(rest / 2) * power_of_two(rest - rest / 2) * power_of_two(last);
}

/* As frexp, but the exponent of an infinity or a NaN is 0. */
#define DEFINE_FREXP(T, bits, from_bits, bias, fraction_bits)                                      \
    INLINE T normalised_##T(T value)                                                               \
    {                                                                                              \
        return value * (biased_exponent_##T(value) == 0 ? (T)0x1p64 : 1);                          \
    }                                                                                              \
    INLINE i32 exponent_of_##T(T value)                                                            \
    {                                                                                              \
        i32 given = biased_exponent_##T(value),                                                    \
            normal = biased_exponent_##T(normalised_##T(value));                                   \
        return (normal == 0) | (normal > 2 * (bias)) ? 0 : normal - ((bias)-1) - (given ? 0 : 64); \
    }                                                                                              \
    INLINE T mantissa_of_##T(T value)                                                              \
    {                                                                                              \
        i32 normal = biased_exponent_##T(normalised_##T(value));                                   \
        i32 change = (normal == 0) | (normal > 2 * (bias)) ? 0 : normal ^ ((bias)-1);              \
        return from_bits(bits(normalised_##T(value)) ^ (__typeof__(bits(value)))change             \
                                                           << (fraction_bits));                    \
    }

DEFINE_FREXP(f32, float_bits, float_from_bits, 127, 23)
DEFINE_FREXP(f64, double_bits, double_from_bits, 1023, 52)

/* LLVM has it flush floats in any mode. How it rounds on the way differs between GPUs. */
static f32 dot_halves(u32 a, u32 b, f32 c)
{
    f64 products = (f64)float_from_half(a) * float_from_half(b) +
                   (f64)float_from_half(a >> 16) * float_from_half(b >> 16);
    return flush_denormal((f32)(products + flush_denormal(c)));
}

/* clang-format off */
VECTOR(add_f32, f32, f32, f32, none, a + b)
VECTOR(sub_f32, f32, f32, f32, none, a - b)
VECTOR(mul_f32, f32, f32, f32, none, a * b)
VECTOR(fma_f32, f32, f32, f32, f32, fmaf(a, b, c))
VECTOR(mad_f32, f32, f32, f32, f32, multiply_add(a, b, c))
VECTOR(add_f64, f64, f64, f64, none, a + b)
VECTOR(mul_f64, f64, f64, f64, none, a * b)
VECTOR(fma_f64, f64, f64, f64, f64, fma(a, b, c))
VECTOR(fma_f16, f32, f32, f32, f32, round_to_odd((f64)a * b + c))
VECTOR(fma_floats_to_half, f32, f32, f32, f32, round_to_odd(fma_to_odd(a, b, c)))
BY_LANE(mad_f16, f32, f32, f32, f32, multiply_add_halves(a, b, c))
/* Zero times anything is +0. The manuals then pass c on, but LLVM has a c of -0 become +0. */
BY_LANE(mul_legacy, f32, f32, f32, none, a == 0 || b == 0 ? 0 : a * b)
BY_LANE(fma_legacy, f32, f32, f32, f32, a == 0 || b == 0 ? c + 0 : fmaf(a, b, c))
BY_LANE(mad_legacy, f32, f32, f32, f32, flush_denormal(a) == 0 || flush_denormal(b) == 0 ? multiply_add(0, 0, c) : multiply_add(a, b, c))
BY_LANE(dot2, f32, u32, u32, f32, dot_halves(a, b, c))

VECTOR(min_f32, f32, f32, f32, none, LOWER(a, b))
VECTOR(max_f32, f32, f32, f32, none, HIGHER(a, b))
BY_LANE(min_f64, f64, f64, f64, none, lower_f64(a, b, given.winning_nans))
BY_LANE(max_f64, f64, f64, f64, none, higher_f64(a, b, given.winning_nans))
BY_LANE(min3_f32, f32, f32, f32, f32, LOWER(LOWER(a, b), c))
BY_LANE(max3_f32, f32, f32, f32, f32, HIGHER(HIGHER(a, b), c))
BY_LANE(minmax_f32, f32, f32, f32, f32, HIGHER(LOWER(a, b), c))
BY_LANE(maxmin_f32, f32, f32, f32, f32, LOWER(HIGHER(a, b), c))
BY_LANE(med3_f32, f32, f32, f32, f32, median(a, b, c, given))

VECTOR(trunc_f32, f32, f32, none, none, quiet_f32(truncf(a)))
VECTOR(floor_f32, f32, f32, none, none, quiet_f32(floorf(a)))
BY_LANE(ceil_f32, f32, f32, none, none, quiet_f32(ceilf(a)))
VECTOR(rndne_f32, f32, f32, none, none, quiet_f32(rintf(a)))
BY_LANE(trunc_f64, f64, f64, none, none, quiet_f64(trunc(a)))
VECTOR(floor_f64, f64, f64, none, none, quiet_f64(floor(a)))
BY_LANE(ceil_f64, f64, f64, none, none, quiet_f64(ceil(a)))
VECTOR(rndne_f64, f64, f64, none, none, quiet_f64(rint(a)))
BY_LANE(fract_f16, f32, f32, none, none, fraction(a, 1 - 0x1p-11))
BY_LANE(fract_f32, f32, f32, none, none, fraction(a, 1 - 0x1p-24))
BY_LANE(fract_f64, f64, f64, none, none, fraction(a, 1 - 0x1p-53))

VECTOR(ldexp_f32, f32, f32, i32, none, a * power_of_two(MIN(MAX(b, -300), 300)))
VECTOR(ldexp_f64, f64, f64, i32, none, scale_double(a, b))
VECTOR(mantissa_f32, f32, f32, none, none, quiet_f32(mantissa_of_f32(a)))
VECTOR(mantissa_f64, f64, f64, none, none, quiet_f64(mantissa_of_f64(a)))
VECTOR(exponent_f32, i32, f32, none, none, exponent_of_f32(a))
VECTOR(exponent_f64, i32, f64, none, none, exponent_of_f64(a))

#define TO_WHOLE(name)                                                                             \
    {"v_" #name "_f32", "f:f", name##_f32, ALWAYS_NEAREST, NULL},                                  \
    {"v_" #name "_f16", "h:h", name##_f32, ALWAYS_NEAREST, NULL},                                  \
    {"v_" #name "_f64", "d:d", name##_f64, ALWAYS_NEAREST, NULL}
#define BINARY(name, run, flags)                                                                   \
    {"v_" name "_f32", "f:ff", run##_f32, flags, NULL},                                            \
    {"v_" name "_f16", "h:hh", run##_f32, flags, NULL},                                            \
    {"v_" name "_f64", "d:dd", run##_f64, flags, NULL}
#define THREE_WAY(name, run, flags)                                                                \
    {"v_" name "_f32", "f:fff", run##_f32, flags, NULL},                                           \
    {"v_" name "_f16", "h:hhh", run##_f32, KEEPS_HIGH | (flags), NULL}
#define EACH_NAN_RULE(rows, run, long_name)                                                        \
    rows(#run, run, CHOOSES), rows(#run "_num", run, CHOOSES | NUMBERS_WIN),                        \
    rows(long_name, run, CHOOSES | NANS_WIN)

const struct meaning float_meanings[] = {
    BINARY("add", add, 0),
    BINARY("mul", mul, 0),
    {"v_sub_f32", "f:ff", sub_f32, 0, NULL},
    {"v_sub_f16", "h:hh", sub_f32, 0, NULL},
    {"v_subrev_f32", "f:ff", sub_f32, SWAPPED, NULL},
    {"v_subrev_f16", "h:hh", sub_f32, SWAPPED, NULL},

    {"v_fma_f32 v_fmaak_f32 v_fmamk_f32", "f:fff", fma_f32, 0, NULL},
    {"v_fmac_f32", "f:fff", fma_f32, ACCUMULATES, NULL},
    {"v_fma_f64", "d:ddd", fma_f64, 0, NULL},
    {"v_fmac_f64", "d:ddd", fma_f64, ACCUMULATES, NULL},
    {"v_fma_f16 v_fmaak_f16 v_fmamk_f16", "h:hhh", fma_f16, KEEPS_HIGH, NULL},
    {"v_fma_legacy_f16", "h:hhh", fma_f16, 0, NULL},
    {"v_fmac_f16", "h:hhh", fma_f16, ACCUMULATES, NULL},
    {"v_fma_mix_f32", "f:fff", fma_f32, MIXED_WIDTHS, NULL},
    /* The manuals round these to a float first. GPUs round once. */
    {"v_fma_mixlo_f16", "h:fff", fma_floats_to_half, MIXED_WIDTHS | KEEPS_HIGH, NULL},
    {"v_fma_mixhi_f16", "h:fff", fma_floats_to_half, MIXED_WIDTHS | WRITES_HIGH, NULL},
    {"v_mad_f32 v_madak_f32 v_madmk_f32", "f:fff", mad_f32, FLUSHES, NULL},
    {"v_mac_f32", "f:fff", mad_f32, FLUSHES | ACCUMULATES, NULL},
    {"v_mad_legacy_f16", "h:hhh", mad_f16, FLUSHES, NULL},
    /* On gfx9 the manuals clear the high half for all but the first. LLVM and Mesa found it
     * kept. */
    {"v_mad_f16 v_madak_f16 v_madmk_f16", "h:hhh", mad_f16, FLUSHES | KEEPS_HIGH, NULL},
    {"v_mac_f16", "h:hhh", mad_f16, FLUSHES | KEEPS_HIGH | ACCUMULATES, NULL},
    {"v_mad_mix_f32", "f:fff", mad_f32, FLUSHES | MIXED_WIDTHS, NULL},
    {"v_mad_mixlo_f16", "h:fff", mad_f32, MIXED_WIDTHS | KEEPS_HIGH, NULL},
    {"v_mad_mixhi_f16", "h:fff", mad_f32, MIXED_WIDTHS | WRITES_HIGH, NULL},
    {"v_mul_legacy_f32 v_mul_dx9_zero_f32", "f:ff", mul_legacy, 0, NULL},
    {"v_fma_legacy_f32 v_fma_dx9_zero_f32", "f:fff", fma_legacy, 0, NULL},
    {"v_fmac_legacy_f32 v_fmac_dx9_zero_f32", "f:fff", fma_legacy, ACCUMULATES, NULL},
    {"v_mad_legacy_f32", "f:fff", mad_legacy, FLUSHES, NULL},
    {"v_mac_legacy_f32", "f:fff", mad_legacy, FLUSHES | ACCUMULATES, NULL},
    {"v_dot2_f32_f16", "f:ppf", dot2, FLUSHES | ALWAYS_NEAREST, NULL},
    {"v_dot2c_f32_f16 v_dot2acc_f32_f16", "f:ppf", dot2, FLUSHES | ALWAYS_NEAREST | ACCUMULATES, NULL},

    EACH_NAN_RULE(BINARY, min, "minimum"),
    EACH_NAN_RULE(BINARY, max, "maximum"),
    EACH_NAN_RULE(THREE_WAY, min3, "minimum3"),
    EACH_NAN_RULE(THREE_WAY, max3, "maximum3"),
    EACH_NAN_RULE(THREE_WAY, minmax, "minimummaximum"),
    EACH_NAN_RULE(THREE_WAY, maxmin, "maximumminimum"),
    THREE_WAY("med3", med3, CHOOSES),
    THREE_WAY("med3_num", med3, CHOOSES | NUMBERS_WIN),

    TO_WHOLE(trunc),
    TO_WHOLE(floor),
    TO_WHOLE(ceil),
    TO_WHOLE(rndne),
    {"v_fract_f16", "h:h", fract_f16, 0, NULL},
    {"v_fract_f32", "f:f", fract_f32, 0, NULL},
    {"v_fract_f64", "d:d", fract_f64, 0, NULL},
    {"v_ldexp_f16", "h:hs", ldexp_f32, 0, NULL},
    {"v_ldexp_f32", "f:fb", ldexp_f32, 0, NULL},
    {"v_ldexp_f64", "d:db", ldexp_f64, 0, NULL},
    {"v_frexp_mant_f16", "h:h", mantissa_f32, 0, NULL},
    {"v_frexp_mant_f32", "f:f", mantissa_f32, 0, NULL},
    {"v_frexp_mant_f64", "d:d", mantissa_f64, 0, NULL},
    {"v_frexp_exp_i16_f16", "s:h", exponent_f32, 0, NULL},
    {"v_frexp_exp_i32_f32", "b:f", exponent_f32, 0, NULL},
    {"v_frexp_exp_i32_f64", "b:d", exponent_f64, 0, NULL},
    {0},
};
/* clang-format on */
