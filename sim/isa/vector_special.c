/* Approximations, and the helpers from which compilers build division and sines. Where the hardware
 * promises an error of one unit in the last place, the host's result stands in. */
#include <fenv.h>

#include "isa/vector.h"

/* v_div_scale moves an operand by these powers of two. */
#define SCALE_f32 0x1p64F
#define SCALE_f64 0x1p128

#define with_sign_f32 copysignf
#define with_sign_f64 copysign

/* Division is built from these. The manuals' pseudocode for them would not divide; the rules are
 * those that AMD's emulator, rocjitsu, checked on GPUs. "far" is the difference of exponents at
 * which a quotient is rescaled. */
#define DEFINE_DIVISION(T, bias, precision, far, largest, smallest)                                \
    /* Whether scaling changes the quotient, which the last step then has to undo. */              \
    INLINE bool rescales_##T(T denominator, T numerator)                                           \
    {                                                                                              \
        i32 below = biased_exponent_##T(denominator), above = biased_exponent_##T(numerator);      \
        return (above - below >= (far)) | (below - above >= (far));                                \
    }                                                                                              \
                                                                                                   \
    /* Scales the numerator or the denominator so that no step meets a denormal. */                \
    INLINE T scaled_##T(T operand, T denominator, T numerator)                                     \
    {                                                                                              \
        i32 below = biased_exponent_##T(denominator), above = biased_exponent_##T(numerator);      \
        bool huge_quotient = above - below >= (far), tiny_quotient = below - above >= (far);       \
        bool is_below = operand == denominator, tiny_reciprocal = below >= 2 * (bias)-1;           \
        bool both_up = !huge_quotient & !tiny_quotient & ((below == 0) | (above <= (precision)));  \
        bool up =                                                                                  \
            (huge_quotient & is_below) | both_up | (tiny_quotient & !tiny_reciprocal & !is_below); \
        bool down = tiny_reciprocal & (!tiny_quotient | is_below);                                 \
        T factor = down ? 1 / SCALE_##T : up ? SCALE_##T : 1;                                      \
        return operand * ((numerator == 0) | (denominator == 0) ? (T)NAN : factor);                \
    }                                                                                              \
                                                                                                   \
    /* Supplies the special cases, and the sign. The last product lets the rounding mode say what  \
     * an overflow or underflow gives. */                                                          \
    INLINE T fixed_##T(T quotient, T denominator, T numerator)                                     \
    {                                                                                              \
        i32 below = biased_exponent_##T(denominator), above = biased_exponent_##T(numerator);      \
        bool special = (MAX(above, below) > 2 * (bias)) | (numerator == 0) | (denominator == 0);   \
        bool overflows = biased_exponent_##T(quotient) > 2 * (bias);                               \
        bool underflows = !special & (above - below < 1 - (bias) - (precision));                   \
        T size = underflows ? (smallest) : overflows ? (largest) : quotient;                       \
        T factor = underflows ? (smallest) : overflows ? 2 : 1, exact = numerator / denominator;   \
        return special ? exact : with_sign_##T(size, exact) * factor;                              \
    }

DEFINE_DIVISION(f32, 127, 24, 96, FLT_MAX, FLT_MIN)
DEFINE_DIVISION(f64, 1023, 53, 768, DBL_MAX, DBL_MIN)

/* The last step of a division undoes the scaling: up for a huge quotient, down for a tiny one. */
static f32 fma_and_rescale_f32(f32 a, f32 b, f32 c)
{
    return (f32)(fma_to_odd(a, b, c) * (fabsf(c) >= 2 ? SCALE_f32 : 1 / SCALE_f32));
}

/* Volatile, or the compiler would move the sum across the changes of rounding. */
static f64 fma_rounded(int rounding, volatile f64 a, f64 b, f64 c)
{
    fesetround(rounding);
    volatile f64 sum = fma(a, b, c);
    fesetround(FE_TONEAREST);
    return sum;
}

static f64 fma_and_rescale_f64(f64 a, f64 b, f64 c)
{
    f64 sum = fma(a, b, c);
    if (fabs(c) >= 2)
        return sum * SCALE_f64;
    if (fabs(sum) >= DBL_MAX) /* c is then too small to do more than break a tie */
        return fma(a / SCALE_f64, b, c);

    /* A denormal result is rounded only once, so what the sum lost has to break a tie. */
    f64 result = sum / SCALE_f64;
    bool tie = fabs(sum - result * SCALE_f64) == DBL_TRUE_MIN * SCALE_f64 / 2;
    if (!tie || fegetround() != FE_TONEAREST)
        return result;
    f64 above = fma_rounded(FE_UPWARD, a, b, c);
    return (above > sum ? above : fma_rounded(FE_DOWNWARD, a, b, c)) / SCALE_f64;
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
    int exponent = biased_exponent_f64(argument);
    unsigned first = 53 * (segment & 31) + (unsigned)MAX(exponent - 1077, 0);
    u64 bits = 0;
    for (unsigned bit = first; bit < first + 53; bit++)
        bits = bits << 1 |
               (bit / 64 < LENGTH(fraction) ? fraction[bit / 64] >> (63 - bit % 64) & 1 : 0);
    /* What a denormal cannot hold is cut off. */
    int scale = -53 - (int)first + (exponent >= 1968 ? 128 : 0);
    int cut = (int)clamp_integer(DBL_MIN_EXP - DBL_MANT_DIG - scale, 0, 53);
    return ldexp((f64)(bits >> cut), scale + cut);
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
VECTOR(sqrt_f64, f64, f64, none, none, sqrt(a))
VECTOR(rsq_f64, f64, f64, none, none, 1 / sqrt(a))
BY_LANE(trig_preop, f64, f64, u32, none, two_over_pi_segment(a, b))

/* A quotient seldom needs rescaling. */
#define DIVISION_STEPS(T, fused)                                                                   \
    VECTOR_WITH_FLAG(div_scale_##T, T, T, T, T, scaled_##T(a, b, c), rescales_##T(b, c))           \
    VECTOR(div_fixup_##T, T, T, T, T, fixed_##T(a, b, c))                                          \
    VECTOR(unscaled_##T, T, T, T, T, fused(a, b, c))                                               \
    BY_LANE(rescaled_##T, T, T, T, T, bit ? fma_and_rescale_##T(a, b, c) : fused(a, b, c))         \
    static STEP(div_fmas_##T)                                                                      \
    {                                                                                              \
        bool rescales = scalar_pair(words_at(wave, step->src[3])) & active_lanes(wave);            \
        return rescales ? rescaled_##T(wave, step) : unscaled_##T(wave, step);                     \
    }

DIVISION_STEPS(f32, fmaf)
DIVISION_STEPS(f64, fma)

#define APPROXIMATION(name, float_flags)                                                           \
    {"v_" #name "_f32", "f:f", name##_f32, ALWAYS_NEAREST | (float_flags), NULL},                  \
    {"v_" #name "_f16", "h:h", name##_f32, ALWAYS_NEAREST, NULL}

const struct meaning special_meanings[] = {
    APPROXIMATION(rcp, FLUSHES),
    APPROXIMATION(sqrt, FLUSHES),
    APPROXIMATION(rsq, FLUSHES),
    APPROXIMATION(exp, FLUSHES),
    APPROXIMATION(log, FLUSHES),
    APPROXIMATION(sin, 0),
    APPROXIMATION(cos, 0),
    {"v_rcp_iflag_f32", "f:f", rcp_f32, ALWAYS_NEAREST | FLUSHES, NULL},
    {"v_rcp_f64", "d:d", rcp_f64, ALWAYS_NEAREST, NULL},
    {"v_sqrt_f64", "d:d", sqrt_f64, ALWAYS_NEAREST, NULL},
    {"v_rsq_f64", "d:d", rsq_f64, ALWAYS_NEAREST, NULL},
    {"v_trig_preop_f64", "d:db", trig_preop, ALWAYS_NEAREST, NULL},

    {"v_div_scale_f32", "fm:fff", div_scale_f32, 0, NULL},
    {"v_div_scale_f64", "dm:ddd", div_scale_f64, 0, NULL},
    {"v_div_fmas_f32", "f:fffm", div_fmas_f32, RAW_SOURCES, NULL},
    {"v_div_fmas_f64", "d:dddm", div_fmas_f64, RAW_SOURCES, NULL},
    {"v_div_fixup_f32", "f:fff", div_fixup_f32, 0, NULL},
    {"v_div_fixup_f64", "d:ddd", div_fixup_f64, 0, NULL},
    {"v_div_fixup_f16", "h:hhh", div_fixup_f32, KEEPS_HIGH, NULL},
    {"v_div_fixup_legacy_f16", "h:hhh", div_fixup_f32, 0, NULL},
    {0},
};
/* clang-format on */
