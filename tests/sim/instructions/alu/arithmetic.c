/* Floating-point arithmetic. */
#include "operation.h"

enum direction {
    LOWER = -1,
    HIGHER = 1,
};

typedef double chooser(const struct lane *lane, enum direction direction, double x, double y);

/* gfx12's min_num and max_num. -0 is below +0. */
static double number(const struct lane *lane, enum direction direction, double x, double y)
{
    (void)lane;
    if (isnan(x) || isnan(y))
        return isnan(x) ? y : x;
    if (x == y)
        return copysign(1, x) == direction ? x : y;
    return (x > y) == (direction == HIGHER) ? x : y;
}

/* gfx12's minimum and maximum. */
static double strict(const struct lane *lane, enum direction direction, double x, double y)
{
    return isnan(x) || isnan(y) ? NAN : number(lane, direction, x, y);
}

/* min and max before gfx12. */
static double legacy(const struct lane *lane, enum direction direction, double x, double y)
{
    return lane->is_ieee && (issignaling(x) || issignaling(y)) ? NAN
                                                               : number(lane, direction, x, y);
}

static double nested(const struct lane *lane, chooser *choose, enum direction inner,
                     enum direction outer)
{
    return choose(lane, outer, choose(lane, inner, lane->floats[0], lane->floats[1]),
                  lane->floats[2]);
}

/* The manuals take the two zeros for equal here, but GPUs have been seen to order them. */
static double median(const struct lane *lane, chooser *choose)
{
    const double *values = lane->floats;
    if (isnan(values[0]) || isnan(values[1]) || isnan(values[2]))
        return nested(lane, choose, LOWER, LOWER);
    double highest = nested(lane, choose, HIGHER, HIGHER);
    unsigned i = 0;
    while (values[i] != highest || !signbit(values[i]) != !signbit(highest))
        i++;
    return choose(lane, HIGHER, values[(i + 1) % 3], values[(i + 2) % 3]);
}

static double flushed(double value, unsigned width, enum rounding rounding)
{
    return float_value(flushed_bits(float_round(value, false, width, rounding), width), width);
}

static double unfused(const struct lane *lane, unsigned width, double product, double addend)
{
    return flushed(product, width, lane->rounding) + addend;
}

/* The sum, too, is a float before it becomes a half. */
static double unfused_floats(const struct lane *lane)
{
    float values[3];
    for (unsigned i = 0; i < 3; i++)
        values[i] = (float)flushed(lane->floats[i], 32, NEAREST_EVEN);
    double sum = unfused(lane, 32, (double)values[0] * values[1], values[2]);
    return flushed(sum, 32, lane->rounding);
}

/* Zero times anything is +0. In a multiply-add the manuals then give the addend itself, where LLVM
 * has it added to +0. */
static bool has_zero(double x, double y)
{
    return x == 0 || y == 0;
}

static double half_product(wide a, wide b, unsigned first)
{
    return float_value((uint64_t)bits_of(a, first, 16), 16) *
           float_value((uint64_t)bits_of(b, first, 16), 16);
}

/* The result stays below 1, which a tiny negative number would round to. GPUs have been seen
 * to give +0 where the manuals' subtraction gives -0. */
static double fraction(double x, unsigned width)
{
    double difference = x - floor(x), limit = 1 - ldexp(1, -1 - (int)fraction_bits(width));
    return difference > limit ? limit : fabs(difference);
}

static double scaled(double x, wide exponent)
{
    return ldexp(x, (int)MAX(-5000, MIN(exponent, 5000)));
}

static double mantissa(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static wide exponent(double x)
{
    return x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
}

#define FLOATS "f16 f32 f64"
#define CHOICE (KEEPS_HALF | GFX8_NEVER_FLUSHES)
#define DOT2 (APPROXIMATE | FLUSHES)

/* clang-format off */
FLOAT("add_T", FLOATS, "T = T T", 0, x + y)
FLOAT("sub_T", FLOATS, "T = T T", 0, x - y)
FLOAT("subrev_T", FLOATS, "T = T T", 0, y - x)
FLOAT("mul_T", FLOATS, "T = T T", 0, x * y)

FLOAT("fma_T", FLOATS, "T = T T T", KEEPS_HALF, fma(x, y, z))
FLOAT("fma_legacy_T", "f16", "T = T T T", 0, fma(x, y, z))
FLOAT("fmac_T", FLOATS, "T = T T d:T", 0, fma(x, y, z))
FLOAT("fmaak_T", FLOATS, "T = T T k:T", 0, fma(x, y, z))
FLOAT("fmamk_T", FLOATS, "T = T k:T T", 0, fma(x, y, z))
/* For a half, the manuals round twice. GPUs have been seen to round once. */
FLOAT("fma_mix_f32", "", "f32 = f32 f32 f32", MIXES_WIDTHS, fma(x, y, z))
FLOAT("fma_mixlo_f16", "", "f16 = f32 f32 f32", MIXES_WIDTHS | KEEPS_HALF, fma(x, y, z))
FLOAT("fma_mixhi_f16", "", "f16 = f32 f32 f32", MIXES_WIDTHS | TO_HIGH_HALF, fma(x, y, z))

/* On gfx9 the manuals have the last three clear the other half. LLVM and Mesa both found it kept. */
FLOAT("mad_legacy_T", "f16", "T = T T T", FLUSHES, unfused(lane, width, x * y, z))
FLOAT("mad_T", "f16 f32", "T = T T T", FLUSHES | KEEPS_HALF, unfused(lane, width, x * y, z))
FLOAT("mac_T", "f16 f32", "T = T T d:T", FLUSHES | KEEPS_HALF, unfused(lane, width, x * y, z))
FLOAT("madak_T", "f16 f32", "T = T T k:T", FLUSHES | KEEPS_HALF, unfused(lane, width, x * y, z))
FLOAT("madmk_T", "f16 f32", "T = T k:T T", FLUSHES | KEEPS_HALF, unfused(lane, width, x * y, z))
FLOAT("mad_mix_f32", "", "f32 = f32 f32 f32", MIXES_WIDTHS | FLUSHES, unfused(lane, 32, x * y, z))
FLOAT("mad_mixlo_f16", "", "f16 = f32 f32 f32", MIXES_WIDTHS | KEEPS_HALF, unfused_floats(lane))
FLOAT("mad_mixhi_f16", "", "f16 = f32 f32 f32", MIXES_WIDTHS | TO_HIGH_HALF, unfused_floats(lane))

FLOAT("mul_legacy_T mul_dx9_zero_T", "f32", "T = T T", 0, has_zero(x, y) ? 0 : x * y)
FLOAT("fma_legacy_T fma_dx9_zero_T", "f32", "T = T T T", 0, has_zero(x, y) ? 0 + z : fma(x, y, z))
FLOAT("fmac_legacy_T fmac_dx9_zero_T", "f32", "T = T T d:T", 0, has_zero(x, y) ? 0 + z : fma(x, y, z))
FLOAT("mad_legacy_T", "f32", "T = T T T", FLUSHES, unfused(lane, width, has_zero(x, y) ? 0 : x * y, z))
FLOAT("mac_legacy_T", "f32", "T = T T d:T", FLUSHES, unfused(lane, width, has_zero(x, y) ? 0 : x * y, z))

/* GPUs differ in how they round on the way. */
FLOAT("dot2_f32_f16", "", "f32 = f16x2 f16x2 f32", DOT2, half_product(a, b, 0) + half_product(a, b, 16) + z)
FLOAT("dot2c_f32_f16 dot2acc_f32_f16", "", "f32 = f16x2 f16x2 d:f32", DOT2, half_product(a, b, 0) + half_product(a, b, 16) + z)

FLOAT("min_T", FLOATS, "T = T T", GFX8_NEVER_FLUSHES, legacy(lane, LOWER, x, y))
FLOAT("max_T", FLOATS, "T = T T", GFX8_NEVER_FLUSHES, legacy(lane, HIGHER, x, y))
FLOAT("min3_T", FLOATS, "T = T T T", CHOICE, nested(lane, legacy, LOWER, LOWER))
FLOAT("max3_T", FLOATS, "T = T T T", CHOICE, nested(lane, legacy, HIGHER, HIGHER))
FLOAT("med3_T", FLOATS, "T = T T T", CHOICE, median(lane, legacy))
FLOAT("minmax_T", FLOATS, "T = T T T", 0, nested(lane, legacy, LOWER, HIGHER))
FLOAT("maxmin_T", FLOATS, "T = T T T", 0, nested(lane, legacy, HIGHER, LOWER))
FLOAT("min_num_T", FLOATS, "T = T T", 0, number(lane, LOWER, x, y))
FLOAT("max_num_T", FLOATS, "T = T T", 0, number(lane, HIGHER, x, y))
FLOAT("min3_num_T", FLOATS, "T = T T T", 0, nested(lane, number, LOWER, LOWER))
FLOAT("max3_num_T", FLOATS, "T = T T T", 0, nested(lane, number, HIGHER, HIGHER))
FLOAT("med3_num_T", FLOATS, "T = T T T", 0, median(lane, number))
FLOAT("minmax_num_T", FLOATS, "T = T T T", 0, nested(lane, number, LOWER, HIGHER))
FLOAT("maxmin_num_T", FLOATS, "T = T T T", 0, nested(lane, number, HIGHER, LOWER))
FLOAT("minimum_T", FLOATS, "T = T T", 0, strict(lane, LOWER, x, y))
FLOAT("maximum_T", FLOATS, "T = T T", 0, strict(lane, HIGHER, x, y))
FLOAT("minimum3_T", FLOATS, "T = T T T", 0, nested(lane, strict, LOWER, LOWER))
FLOAT("maximum3_T", FLOATS, "T = T T T", 0, nested(lane, strict, HIGHER, HIGHER))
FLOAT("minimummaximum_T", FLOATS, "T = T T T", 0, nested(lane, strict, LOWER, HIGHER))
FLOAT("maximumminimum_T", FLOATS, "T = T T T", 0, nested(lane, strict, HIGHER, LOWER))

FLOAT("trunc_T", FLOATS, "T = T", 0, trunc(x))
FLOAT("floor_T", FLOATS, "T = T", 0, floor(x))
FLOAT("ceil_T", FLOATS, "T = T", 0, ceil(x))
FLOAT("rndne_T", FLOATS, "T = T", 0, roundeven(x))
FLOAT("fract_T", FLOATS, "T = T", 0, fraction(x, width))
FLOAT("ldexp_T", "f16", "T = T i16", 0, scaled(x, b))
FLOAT("ldexp_T", "f32 f64", "T = T i32", 0, scaled(x, b))
FLOAT("frexp_mant_T", FLOATS, "T = T", 0, mantissa(x))
INTEGER("frexp_exp_i16_T", "f16", "i16 = T", 0, exponent(x))
INTEGER("frexp_exp_i32_T", "f32 f64", "i32 = T", 0, exponent(x))
/* clang-format on */
