/* Arithmetic that the ISA defines and C does not. What is free of branches here vectorises. */
#ifndef SIM_NUMBER_H
#define SIM_NUMBER_H

#include <float.h>
#include <math.h>

#include "wave/step.h"

/* The ISA manuals' names for the types. */
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64;
typedef int64_t i64;
typedef float f32;
typedef double f64;

#define REINTERPRET(name, to, from)                                                                \
    INLINE to name(from value)                                                                     \
    {                                                                                              \
        union {                                                                                    \
            from before;                                                                           \
            to after;                                                                              \
        } both = {value};                                                                          \
        return both.after;                                                                         \
    }

REINTERPRET(float_bits, u32, f32)
REINTERPRET(double_bits, u64, f64)
REINTERPRET(float_from_bits, f32, u32)
REINTERPRET(double_from_bits, f64, u64)

INLINE i32 biased_exponent_f32(f32 value)
{
    return (i32)(float_bits(value) >> 23 & 0xff);
}

INLINE i32 biased_exponent_f64(f64 value)
{
    return (i32)(double_bits(value) >> 52 & 0x7ff);
}

INLINE f32 float_from_half(u32 half)
{
    u32 magnitude = half & 0x7fff;
    u32 normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    u32 denormal = float_bits((f32)(i32)magnitude * 0x1p-24F);
    return float_from_bits((half & 0x8000) << 16 | (magnitude < 0x400 ? denormal : normal));
}

/* Rounds to nearest even. Adding 0.5 makes the host do that for a denormal result. */
INLINE u32 half_from_float(f32 value)
{
    u32 bits = float_bits(value), magnitude = bits & 0x7fffffff;
    u32 denormal = float_bits(float_from_bits(magnitude) + 0.5F) - float_bits(0.5F);
    u32 normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    u32 finite = magnitude < 113U << 23 ? denormal : MIN(normal, 0x7c00U);
    u32 not_a_number = 0x7e00 | (magnitude >> 13 & 0x3ff);
    return (bits >> 16 & 0x8000) | (magnitude > 0x7f800000 ? not_a_number : finite);
}

INLINE f32 flush_denormal(f32 value)
{
    u32 bits = float_bits(value);
    return float_from_bits(bits & 0x7f800000 ? bits : bits & 0x80000000);
}

#define SMALLEST_NORMAL_HALF 0x1p-14

/* To a half's precision and range, in the host's rounding mode. */
static inline f32 round_to_half(f64 value)
{
    if (value == 0 || !isfinite(value))
        return (f32)value;
    /* Where a double's last place is the half's, an addition rounds. */
    f64 offset = copysign(ldexp(1, MAX(ilogb(value), -14) + 42), value);
    f64 rounded = copysign(value + offset - offset, value);
    if (fabs(rounded) <= 65504)
        return (f32)rounded;
    f32 overflow = copysignf(FLT_MAX, (f32)value) * 2;
    return isinf(overflow) ? overflow : copysignf(65504, overflow);
}

/* a * b + c, whose last bit records any loss, so that it can be rounded again without harm. */
INLINE f64 fma_to_odd(f32 a, f32 b, f32 c)
{
    f64 product = (f64)a * b, sum = product + c;
    f64 error = fabs(product) > fabsf(c) ? product - sum + c : c - sum + product;
    u64 bits = double_bits(sum), is_inexact = fabs(error) > 0 ? 1 : 0;
    u64 is_too_large = is_inexact & (bits ^ double_bits(error)) >> 63;
    return double_from_bits((bits - is_too_large) | is_inexact);
}

/* The host leaves a NaN signalling in what only moves or masks bits. */
INLINE f32 quiet_f32(f32 value)
{
    return float_from_bits(float_bits(value) | (isnan(value) ? 1U << 22 : 0));
}

INLINE f64 quiet_f64(f64 value)
{
    return isnan(value) ? double_from_bits(double_bits(value) | UINT64_C(1) << 51) : value;
}

INLINE u32 low_mask(u32 width)
{
    return (1U << (width & 31)) - 1;
}

/* The width is from 1 to 32. */
INLINE i32 sign_extend(u32 value, u32 width)
{
    return (i32)(value << (32 - width)) >> (32 - width);
}

INLINE i64 clamp_integer(i64 value, i64 lowest, i64 highest)
{
    return MIN(MAX(value, lowest), highest);
}

/* Searches give -1 if they find nothing. */
INLINE u32 first_one_from_low(u64 value)
{
    return value ? (u32)__builtin_ctzll(value) : UINT32_MAX;
}

INLINE u32 first_one_from_high(u64 value, u32 width)
{
    return value ? (u32)__builtin_clzll(value) - (64 - width) : UINT32_MAX;
}

INLINE u32 first_unlike_sign(i64 value, u32 width)
{
    return first_one_from_high((u64)(value < 0 ? ~value : value), width);
}

INLINE u64 reverse_bits(u64 value, u32 width)
{
    value = __builtin_bswap64(value);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    return value >> (64 - width);
}

/* Which NaNs win over a number in a minimum or maximum. -0 is always below +0. */
enum winning_nans {
    SIGNALLING_NANS, /* min and max, in IEEE mode */
    NO_NANS,         /* min and max otherwise, and min_num and max_num */
    ALL_NANS,        /* minimum and maximum */
};

#define DEFINE_MIN_MAX(type, bits, from_bits, quiet_bit)                                           \
    INLINE bool nan_wins_##type(type a, enum winning_nans rule)                                    \
    {                                                                                              \
        return (a != a) & ((rule == ALL_NANS) | ((rule != NO_NANS) & !(bits(a) & (quiet_bit))));   \
    }                                                                                              \
    INLINE type pick_##type(type a, type b, enum winning_nans rule, bool a_wins, type if_equal)    \
    {                                                                                              \
        bool a_is_nan = isnan(a), b_is_nan = isnan(b);                                             \
        bool gives_nan =                                                                           \
            nan_wins_##type(a, rule) | nan_wins_##type(b, rule) | (a_is_nan & b_is_nan);           \
        type number = a == b ? if_equal : (a_wins | b_is_nan) ? a : b;                             \
        return gives_nan ? a + b : number;                                                         \
    }                                                                                              \
    INLINE type lower_##type(type a, type b, enum winning_nans rule)                               \
    {                                                                                              \
        return pick_##type(a, b, rule, a < b, from_bits(bits(a) | bits(b)));                       \
    }                                                                                              \
    INLINE type higher_##type(type a, type b, enum winning_nans rule)                              \
    {                                                                                              \
        return pick_##type(a, b, rule, a > b, from_bits(bits(a) & bits(b)));                       \
    }

DEFINE_MIN_MAX(f32, float_bits, float_from_bits, 1U << 22)
DEFINE_MIN_MAX(f64, double_bits, double_from_bits, UINT64_C(1) << 51)

#endif
