/* Approximations, and the parts of a division and of a sine.
 *
 * With the manuals' v_div_scale and v_div_fmas, no division would come out right. These follow
 * AMD's own emulator, rocjitsu, whose rules were checked on gfx1100 and gfx1201. */
#include <fenv.h>
#include <float.h>

#include "operation.h"

static int division_scale(unsigned width)
{
    return width == 32 ? 64 : 128;
}

static int exponent_of_source(const struct lane *lane, unsigned index)
{
    return exponent_field((uint64_t)lane->integers[index], lane->width);
}

static double prescaled(struct lane *lane, double value, double denominator, double numerator)
{
    int below = exponent_of_source(lane, 1), above = exponent_of_source(lane, 2);
    int limit = lane->width == 32 ? 96 : 768, direction = 0;
    lane->flag = above - below >= limit || below - above >= limit;
    if (above - below >= limit)
        direction = value == denominator;
    else if (below >= 2 * exponent_bias(lane->width) - 1)
        direction = lane->flag && value != denominator ? 0 : -1;
    else if (lane->flag)
        direction = value != denominator;
    else if (below == 0 || above <= (int)fraction_bits(lane->width) + 1)
        direction = 1;
    if (denominator == 0 || numerator == 0)
        return NAN;
    return ldexp(value, direction * division_scale(lane->width));
}

static double fma_rounded(int host_rounding, double x, double y, double z)
{
    int saved = fegetround();
    fesetround(host_rounding);
    volatile double sum = fma(x, y, z);
    fesetround(saved);
    return sum;
}

/* The scaled sum is rounded only once. */
static double postscaled(const struct lane *lane, double x, double y, double z)
{
    int scale = division_scale(lane->width), exponent = fabs(z) >= 2 ? scale : -scale;
    double sum = fma(x, y, z);
    if (!lane->flag || lane->width == 32 || exponent > 0)
        return lane->flag ? ldexp(sum, exponent) : sum;
    if (fabs(sum) >= DBL_MAX)
        return fma(ldexp(x, exponent), y, z);
    if (sum == 0 || fabs(sum) > ldexp(DBL_MIN, scale))
        return ldexp(sum, exponent);
    /* Between two neighbouring doubles, every number rounds to the same denormal. */
    long double between =
        ((long double)fma_rounded(FE_DOWNWARD, x, y, z) + fma_rounded(FE_UPWARD, x, y, z)) / 2;
    return (double)ldexpl(between, exponent);
}

static double fixed_up(const struct lane *lane, double quotient, double denominator,
                       double numerator)
{
    double sign = copysign(1, denominator) * copysign(1, numerator);
    int underflow = exponent_bias(lane->width) + (int)fraction_bits(lane->width);
    if (isnan(denominator) || isnan(numerator) || (denominator == 0 && numerator == 0) ||
        (isinf(denominator) && isinf(numerator)))
        return NAN;
    if (denominator == 0 || isinf(numerator))
        return sign * INFINITY;
    if (numerator == 0 || isinf(denominator))
        return sign * 0;
    if (lane->width > 16 && exponent_of_source(lane, 1) - exponent_of_source(lane, 2) > underflow)
        return ldexp(sign, -5000);
    return isfinite(quotient) ? sign * fabs(quotient) : ldexp(sign, 5000);
}

enum {
    DIGITS = 42, /* of 32 bits, the first of them before the point */
    KNOWN_BITS = 1201,
};

static void scale_digits(uint64_t *digits, uint64_t factor, uint64_t divisor)
{
    uint64_t carry = 0;
    for (unsigned i = DIGITS; i-- > 0; carry >>= 32)
        digits[i] = (uint32_t)(carry += digits[i] * factor);
    for (unsigned i = 0; i < DIGITS; i++, carry %= divisor)
        digits[i] = (carry = carry << 32 | digits[i]) / divisor;
}

/* By Ramanujan's series: 2/pi is the sum of C(2n, n)^3 (42n + 5) / 2^(12n + 3). */
static unsigned bit_of_two_over_pi(unsigned place)
{
    static uint64_t sum[DIGITS];
    if (!sum[1]) {
        uint64_t term[DIGITS] = {0, 1U << 29};
        for (uint64_t n = 0; n < DIGITS * 32 / 6; n++) {
            for (unsigned i = 0; i < DIGITS; i++)
                sum[i] += term[i] * (42 * n + 5);
            for (unsigned i = 0; i < 3; i++)
                scale_digits(term, 2 * n + 1, 8 * (n + 1));
        }
        scale_digits(sum, 1, 1);
    }
    return place < KNOWN_BITS ? sum[1 + place / 32] >> (31 - place % 32) & 1 : 0;
}

static double two_over_pi(int exponent, int segment)
{
    int first = 53 * segment + MAX(exponent - 1077, 0), scale = exponent >= 1968 ? 128 : 0;
    double sum = 0;
    for (int place = first; place < first + 53; place++)
        if (scale - place - 1 >= DBL_MIN_EXP - DBL_MANT_DIG)
            sum += ldexp(bit_of_two_over_pi((unsigned)place), scale - place - 1);
    return sum;
}

/* Of so many whole turns, and so many quarters more. */
static double sine(double turns, int more_quarters)
{
    if (!isfinite(turns))
        return NAN;
    int quarters;
    double angle = remquo(turns, 0.25, &quarters) * 2 * M_PI;
    quarters += more_quarters;
    return (quarters & 1 ? cos(angle) : sin(angle)) * (quarters & 2 ? -1 : 1);
}

/* clang-format off */
FLOAT("rcp_T rcp_iflag_T", "f32", "T = T", APPROXIMATE | FLUSHES, 1 / x)
FLOAT("sqrt_T", "f32", "T = T", APPROXIMATE | FLUSHES, sqrt(x))
FLOAT("rsq_T", "f32", "T = T", APPROXIMATE | FLUSHES, 1 / sqrt(x))
FLOAT("exp_T", "f32", "T = T", APPROXIMATE | FLUSHES, exp2(x))
FLOAT("log_T", "f32", "T = T", APPROXIMATE | FLUSHES, log2(x))
FLOAT("rcp_T", "f16 f64", "T = T", APPROXIMATE, 1 / x)
FLOAT("sqrt_T", "f16 f64", "T = T", APPROXIMATE, sqrt(x))
FLOAT("rsq_T", "f16 f64", "T = T", APPROXIMATE, 1 / sqrtl(x))
FLOAT("exp_T", "f16", "T = T", APPROXIMATE, exp2(x))
FLOAT("log_T", "f16", "T = T", APPROXIMATE, log2(x))
FLOAT("sin_T", "f16 f32", "T = T", APPROXIMATE | ANY_ZERO, sine(x, 0))
FLOAT("cos_T", "f16 f32", "T = T", APPROXIMATE | ANY_ZERO, sine(x, 1))
FLOAT("trig_preop_T", "f64", "T = T u32", TRUNCATES, two_over_pi(exponent_of_source(lane, 0), (int)(b % 32)))

FLOAT("div_scale_T", "f32 f64", "T flag = T T T", 0, prescaled(lane, x, y, z))
FLOAT("div_fmas_f32", "", "f32 = r32 r32 r32 vcc", 0, postscaled(lane, x, y, z))
FLOAT("div_fmas_f64", "", "f64 = r64 r64 r64 vcc", 0, postscaled(lane, x, y, z))
FLOAT("div_fixup_T", "f16 f32 f64", "T = T T T", KEEPS_HALF, fixed_up(lane, x, y, z))
FLOAT("div_fixup_legacy_T", "f16", "T = T T T", 0, fixed_up(lane, x, y, z))
/* clang-format on */
