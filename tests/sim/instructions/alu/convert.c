/* Conversions. */
#include "operation.h"

/* Truncates. What is too large for any type only has to stay so. */
static wide integer_part(double value)
{
    return isnan(value) ? 0 : (wide)fmax(-0x1p40, fmin(value, 0x1p40));
}

/* The manuals make a NaN 0 here too, but GPUs have been seen to saturate it by its sign. */
static wide floor_of(double value, double offset)
{
    if (isnan(value))
        return integer_part(copysign(INFINITY, value));
    return integer_part(floor(value)) + (value - floor(value) >= 1 - offset && offset > 0);
}

static wide normalised(double value, double lowest, double scale)
{
    return isnan(value) ? 0 : integer_part(nearbyint(fmax(lowest, fmin(value, 1)) * scale));
}

static wide rounded_byte(double value, enum rounding rounding)
{
    static double (*const round_by[])(double) = {
        [NEAREST_EVEN] = nearbyint, [UPWARD] = ceil, [DOWNWARD] = floor, [TOWARD_ZERO] = trunc};
    wide whole = integer_part(round_by[rounding](value));
    return MAX(0, MIN(whole, 255));
}

static wide with_byte(wide word, wide index, wide byte)
{
    return word + (byte - bits_of(word, 8 * index, 8)) * power_of_two(8 * index);
}

/* clang-format off */
FLOAT("cvt_f16_T", "u16 i16", "f16 = T", 0, (int64_t)a)
FLOAT("cvt_f32_T", "u32 i32", "f32 = T", 0, (int64_t)a)
FLOAT("cvt_f64_T", "u32 i32", "f64 = T", 0, (int64_t)a)
FLOAT("cvt_f32_T", "f16 f64", "f32 = T", 0, x)
FLOAT("cvt_T_f32", "f16 f64", "T = f32", 0, x)
FLOAT("s_cvt_hi_f32_f16", "", "f32 = high:f16", 0, x)
FLOAT("cvt_f32_ubyte0", "", "f32 = u32", 0, (int)bits_of(a, 0, 8))
FLOAT("cvt_f32_ubyte1", "", "f32 = u32", 0, (int)bits_of(a, 8, 8))
FLOAT("cvt_f32_ubyte2", "", "f32 = u32", 0, (int)bits_of(a, 16, 8))
FLOAT("cvt_f32_ubyte3", "", "f32 = u32", 0, (int)bits_of(a, 24, 8))

INTEGER("cvt_T_f16", "u16 i16", "T = f16", ALWAYS_SATURATES, integer_part(x))
INTEGER("cvt_T_f32", "u32 i32", "T = f32", ALWAYS_SATURATES, integer_part(x))
INTEGER("cvt_T_f64", "u32 i32", "T = f64", ALWAYS_SATURATES, integer_part(x))
INTEGER("cvt_flr_T_f32 cvt_floor_T_f32", "i32", "T = f32", ALWAYS_SATURATES, floor_of(x, 0))
INTEGER("cvt_rpi_T_f32 cvt_nearest_T_f32", "i32", "T = f32", ALWAYS_SATURATES, floor_of(x, 0.5))
INTEGER("cvt_u32_T", "u16", "u32 = T", 0, a)
INTEGER("cvt_i32_T", "i16", "i32 = T", 0, a)
INTEGER("cvt_pk_u8_f32", "", "u32 = f32 u32 u32", 0, with_byte(c, b % 4, rounded_byte(x, lane->rounding)))

/* The manuals copy the bits, but GPUs have been seen to treat them as any float source. */
INTEGER("pack_b32_f16", "", "u16 = f16 f16", EACH_TO_A_HALF, isnan(x) && lane->is_ieee ? a | quiet_bit(16) : a)
FLOAT("cvt_pkrtz_f16_f32 cvt_pk_rtz_f16_f32", "", "f16 = f32 f32", EACH_TO_A_HALF | TRUNCATES, x)
INTEGER("cvt_pk_u16_T", "u32", "u16 = T T", EACH_TO_A_HALF | ALWAYS_SATURATES, a)
INTEGER("cvt_pk_i16_T", "i32", "i16 = T T", EACH_TO_A_HALF | ALWAYS_SATURATES, a)
INTEGER("cvt_pknorm_T_f32 cvt_pk_norm_T_f32", "u16", "T = f32 f32", EACH_TO_A_HALF, normalised(x, 0, 65535))
INTEGER("cvt_pknorm_T_f32 cvt_pk_norm_T_f32", "i16", "T = f32 f32", EACH_TO_A_HALF, normalised(x, -1, 32767))
/* clang-format on */
