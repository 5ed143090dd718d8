/* Approximations, and the helpers from which compilers build division and sines. Where the hardware
 * promises an error of one unit in the last place, the host's result stands in. */
#include "isa/vector.h"

struct format {
    int bias, precision;
    int scale;           /* the power of two by which v_div_scale moves an operand */
    int huge_difference; /* of exponents, at which a quotient may overflow */
    int tiny_exponent;   /* biased; the remainder of such a numerator would be denormal */
};

static const struct format single = {127, 24, 64, 96, 23}, twofold = {1023, 53, 128, 768, 53};

static int biased_exponent(const struct format *format, f64 value)
{
    if (format == &single)
        return (int)bit_field(float_bits((f32)value), 23, 8);
    return (int)bit_field(double_bits(value), 52, 11);
}

/* Returns the operand, which is the numerator or the denominator, scaled so that no step of the
 * division meets a denormal. Sets rescale if the quotient is thereby scaled too. */
static f64 scale_for_division(const struct format *format, f64 operand, f64 denominator,
                              f64 numerator, bool *rescale)
{
    if (numerator == 0 || denominator == 0)
        return NAN;
    int above = biased_exponent(format, numerator), below = biased_exponent(format, denominator);
    bool tiny_reciprocal = below >= 2 * format->bias - 1;
    bool tiny_quotient = above - below <= 1 - format->bias;

    if (above - below >= format->huge_difference) {
        *rescale = true;
        return operand == denominator ? ldexp(operand, format->scale) : operand;
    }
    if (below == 0)
        return ldexp(operand, format->scale);
    *rescale = tiny_quotient;
    if (tiny_reciprocal)
        return !tiny_quotient || operand == denominator ? ldexp(operand, -format->scale) : operand;
    if (tiny_quotient)
        return operand == numerator ? ldexp(operand, format->scale) : operand;
    return above <= format->tiny_exponent ? ldexp(operand, format->scale) : operand;
}

/* The last step of a division undoes the scaling: up for a huge quotient, down for a tiny one. */
static f32 fma_and_rescale_f32(f32 a, f32 b, f32 c)
{
    return (f32)ldexp(fma(a, b, c), fabsf(c) >= 1 ? single.scale : -single.scale);
}

static f64 fma_and_rescale_f64(f64 a, f64 b, f64 c)
{
    f64 sum = fma(a, b, c);
    if (fabs(c) >= 1)
        return ldexp(sum, twofold.scale);

    /* A denormal result is rounded only once, so what the sum lost has to break a tie. */
    f64 result = ldexp(sum, -twofold.scale), lost = fma(a, b, c - sum);
    bool tie = fabs(sum - ldexp(result, twofold.scale)) == ldexp(DBL_TRUE_MIN, twofold.scale - 1);
    return tie && lost != 0 ? ldexp(nextafter(sum, copysign(INFINITY, lost)), -twofold.scale)
                            : result;
}

static f64 fix_quotient(const struct format *format, f64 quotient, f64 denominator, f64 numerator)
{
    f64 sign = !signbit(numerator) == !signbit(denominator) ? 1 : -1;
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    if (biased_exponent(format, numerator) - biased_exponent(format, denominator) <
        1 - format->bias - format->precision)
        return copysign(0, sign);
    return copysign(isfinite(quotient) ? quotient : INFINITY, sign);
}

/* 53 bits of 2/pi, from the segment that matters to an argument of this size. */
static f64 two_over_pi_segment(f64 argument, u32 segment)
{
    static const u64 fraction[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
    };
    int exponent = biased_exponent(&twofold, argument);
    unsigned first = 53 * (segment & 31) + (unsigned)MAX(exponent - 1077, 0);
    u64 bits = 0;
    for (unsigned bit = first; bit < first + 53; bit++)
        bits = bits << 1 |
               (bit / 64 < LENGTH(fraction) ? fraction[bit / 64] >> (63 - bit % 64) & 1 : 0);
    return ldexp((f64)bits, -53 - (int)first + (exponent >= 1968 ? 128 : 0));
}

/* The argument counts whole turns. */
static f64 sine(f64 turns)
{
    f64 reduced = remainder(turns, 1);
    if (fabs(reduced) > 0.25)
        reduced = copysign(0.5, reduced) - reduced;
    return sin(2 * M_PI * reduced);
}

/* For floats these flush denormals in any mode. */
#define FLUSHED(function) flush_denormal(function(flush_denormal(a)))

/* clang-format off */
VECTOR(rcp_f32, f32, f32, none, none, FLUSHED(1 / ))
VECTOR(sqrt_f32, f32, f32, none, none, FLUSHED(sqrtf))
VECTOR(rsq_f32, f32, f32, none, none, 1 / sqrt((f64)flush_denormal(a)))
BY_LANE(exp_f32, f32, f32, none, none, FLUSHED(exp2f))
BY_LANE(log_f32, f32, f32, none, none, FLUSHED(log2f))
BY_LANE(sin_f32, f32, f32, none, none, sine(a))
BY_LANE(cos_f32, f32, f32, none, none, sine(0.25 - remainder(a, 1)))
VECTOR(rcp_f64, f64, f64, none, none, 1 / a)
BY_LANE(sqrt_f64, f64, f64, none, none, sqrt(a))
BY_LANE(rsq_f64, f64, f64, none, none, 1 / sqrt(a))
BY_LANE(trig_preop, f64, f64, u32, none, two_over_pi_segment(a, b))

BY_LANE(div_scale_f32, f32, f32, f32, f32, scale_for_division(&single, a, b, c, &flag))
BY_LANE(div_scale_f64, f64, f64, f64, f64, scale_for_division(&twofold, a, b, c, &flag))
BY_LANE(div_fmas_f32, f32, f32, f32, f32, bit ? fma_and_rescale_f32(a, b, c) : fmaf(a, b, c))
BY_LANE(div_fmas_f64, f64, f64, f64, f64, bit ? fma_and_rescale_f64(a, b, c) : fma(a, b, c))
BY_LANE(div_fixup_f32, f32, f32, f32, f32, fix_quotient(&single, a, b, c))
BY_LANE(div_fixup_f64, f64, f64, f64, f64, fix_quotient(&twofold, a, b, c))

#define UNARY(name)                                                                                \
    {"v_" #name "_f32", "f:f", name##_f32, 0, NULL},                                               \
    {"v_" #name "_f16", "h:h", name##_f32, 0, NULL}

const struct meaning special_meanings[] = {
    UNARY(rcp),
    UNARY(sqrt),
    UNARY(rsq),
    UNARY(exp),
    UNARY(log),
    UNARY(sin),
    UNARY(cos),
    {"v_rcp_iflag_f32", "f:f", rcp_f32, 0, NULL},
    {"v_rcp_f64", "d:d", rcp_f64, 0, NULL},
    {"v_sqrt_f64", "d:d", sqrt_f64, 0, NULL},
    {"v_rsq_f64", "d:d", rsq_f64, 0, NULL},
    {"v_trig_preop_f64", "d:db", trig_preop, 0, NULL},

    {"v_div_scale_f32", "rm:fff", div_scale_f32, 0, NULL},
    {"v_div_scale_f64", "dm:ddd", div_scale_f64, 0, NULL},
    {"v_div_fmas_f32", "f:rrrm", div_fmas_f32, 0, NULL},
    {"v_div_fmas_f64", "d:dddm", div_fmas_f64, 0, NULL},
    {"v_div_fixup_f32", "f:fff", div_fixup_f32, 0, NULL},
    {"v_div_fixup_f64", "d:ddd", div_fixup_f64, 0, NULL},
    {"v_div_fixup_f16", "h:hhh", div_fixup_f32, KEEPS_HIGH, NULL},
    {"v_div_fixup_legacy_f16", "h:hhh", div_fixup_f32, 0, NULL},
    {0},
};
/* clang-format on */
