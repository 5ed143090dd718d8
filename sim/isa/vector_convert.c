/* Conversions of the vector ALU. One to an integer truncates, saturates, and makes a NaN 0. */
#include "isa/vector.h"

INLINE f64 saturate(f64 value, f64 lowest, f64 highest)
{
    return isnan(value) ? 0 : MIN(MAX(value, lowest), highest);
}

INLINE i32 to_i32(f64 value)
{
    return (i32)saturate(value, INT32_MIN, INT32_MAX);
}

/* By way of a signed integer, which is all that older vector units convert to. */
INLINE u32 float_to_u32(f32 value)
{
    f32 inside = value > 0 && value < 0x1p32F ? value : 0;
    u32 high = inside >= 0x1p31F ? 0x80000000 : 0;
    u32 low = (u32)(i32)(high ? inside - 0x1p31F : inside);
    return value >= 0x1p32F ? UINT32_MAX : high | low;
}

/* The manuals make a NaN 0 here too, but GPUs saturate it by its sign. */
static i32 floor_to_i32_or_limit(f64 value)
{
    return to_i32(isnan(value) ? copysign(INFINITY, value) : floor(value));
}

INLINE u32 quiet_half(u32 half, u32 quiet_bit)
{
    return half | ((half & 0x7fff) > 0x7c00 ? quiet_bit : 0);
}

static u32 half_toward_zero(f32 value)
{
    u32 nearest = half_from_float(value);
    return fabsf(float_from_half(nearest)) > fabsf(value) ? nearest - 1 : nearest;
}

static u32 pack(i64 low, i64 high)
{
    return (u32)(low & 0xffff) | (u32)high << 16;
}

static i64 normalised(f32 value, int lowest, int scale)
{
    return (i64)rint(saturate(value, lowest, 1) * scale);
}

static u32 with_byte(u32 word, u32 index, u32 byte)
{
    return (word & ~(0xffU << 8 * index)) | byte << 8 * index;
}

/* clang-format off */
VECTOR(same, f32, f32, none, none, quiet_f32(a))
VECTOR(f32_from_i32, f32, i32, none, none, a)
VECTOR(f32_from_u32, f32, u32, none, none, a)
VECTOR(f32_from_f64, f32, f64, none, none, a)
VECTOR(f64_from_i32, f64, i32, none, none, a)
VECTOR(f64_from_u32, f64, u32, none, none, a)
VECTOR(f64_from_f32, f64, f32, none, none, a)
VECTOR(i32_from_f32, i32, f32, none, none, to_i32(a))
VECTOR(u32_from_f32, u32, f32, none, none, float_to_u32(a))
VECTOR(i32_from_f64, i32, f64, none, none, to_i32(a))
BY_LANE(u32_from_f64, u32, f64, none, none, saturate(a, 0, UINT32_MAX))
BY_LANE(i16_from_f32, i32, f32, none, none, saturate(a, INT16_MIN, INT16_MAX))
BY_LANE(u16_from_f32, u32, f32, none, none, saturate(a, 0, UINT16_MAX))
BY_LANE(floor_to_i32, i32, f32, none, none, floor_to_i32_or_limit(a))
BY_LANE(nearest_to_i32, i32, f32, none, none, floor_to_i32_or_limit((f64)a + 0.5))
VECTOR(from_byte_0, f32, u32, none, none, (i32)(a & 0xff))
BY_LANE(from_byte_1, f32, u32, none, none, bit_field(a, 8, 8))
BY_LANE(from_byte_2, f32, u32, none, none, bit_field(a, 16, 8))
BY_LANE(from_byte_3, f32, u32, none, none, bit_field(a, 24, 8))

VECTOR(pack_halves, u32, u32, u32, none, quiet_half(a, given.quiet_bit) | quiet_half(b, given.quiet_bit) << 16)
BY_LANE(pack_toward_zero, u32, f32, f32, none, pack(half_toward_zero(a), half_toward_zero(b)))
BY_LANE(pack_u16, u32, u32, u32, none, pack(MIN(a, UINT16_MAX), MIN(b, UINT16_MAX)))
BY_LANE(pack_i16, u32, i32, i32, none, pack(clamp_integer(a, INT16_MIN, INT16_MAX), clamp_integer(b, INT16_MIN, INT16_MAX)))
BY_LANE(pack_norm_u16, u32, f32, f32, none, pack(normalised(a, 0, UINT16_MAX), normalised(b, 0, UINT16_MAX)))
BY_LANE(pack_norm_i16, u32, f32, f32, none, pack(normalised(a, -1, INT16_MAX), normalised(b, -1, INT16_MAX)))
BY_LANE(pack_u8, u32, f32, u32, u32, with_byte(c, b & 3, (u32)lrint(saturate(a, 0, UINT8_MAX))))

const struct meaning conversion_meanings[] = {
    {"v_cvt_f32_i32", "f:b", f32_from_i32, 0, NULL},
    {"v_cvt_f32_u32", "f:b", f32_from_u32, 0, NULL},
    {"v_cvt_f32_f64", "f:d", f32_from_f64, 0, NULL},
    {"v_cvt_f32_f16", "f:h", same, 0, NULL},
    {"v_cvt_hi_f32_f16", "f:h", same, READS_HIGH, NULL}, /* it has only a scalar form */
    {"v_cvt_f64_i32", "d:b", f64_from_i32, 0, NULL},
    {"v_cvt_f64_u32", "d:b", f64_from_u32, 0, NULL},
    {"v_cvt_f64_f32", "d:f", f64_from_f32, 0, NULL},
    {"v_cvt_f16_f32", "h:f", same, 0, NULL},
    {"v_cvt_f16_i16", "h:s", f32_from_i32, 0, NULL},
    {"v_cvt_f16_u16", "h:w", f32_from_i32, 0, NULL},
    {"v_cvt_i32_f32", "b:f", i32_from_f32, CLAMPS, NULL},
    {"v_cvt_u32_f32", "b:f", u32_from_f32, CLAMPS, NULL},
    {"v_cvt_i32_f64", "b:d", i32_from_f64, CLAMPS, NULL},
    {"v_cvt_u32_f64", "b:d", u32_from_f64, CLAMPS, NULL},
    {"v_cvt_i16_f16", "s:h", i16_from_f32, CLAMPS, NULL},
    {"v_cvt_u16_f16", "w:h", u16_from_f32, CLAMPS, NULL},
    {"v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", "b:f", floor_to_i32, CLAMPS, NULL},
    {"v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", "b:f", nearest_to_i32, CLAMPS, NULL},
    {"v_cvt_f32_ubyte0", "f:b", from_byte_0, 0, NULL},
    {"v_cvt_f32_ubyte1", "f:b", from_byte_1, 0, NULL},
    {"v_cvt_f32_ubyte2", "f:b", from_byte_2, 0, NULL},
    {"v_cvt_f32_ubyte3", "f:b", from_byte_3, 0, NULL},

    {"v_pack_b32_f16", "b:xx", pack_halves, QUIETS_HALVES, NULL},
    {"v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32", "p:ff", pack_toward_zero, 0, NULL},
    {"v_cvt_pk_u16_u32", "b:bb", pack_u16, 0, NULL},
    {"v_cvt_pk_i16_i32", "b:bb", pack_i16, 0, NULL},
    {"v_cvt_pknorm_u16_f32 v_cvt_pk_norm_u16_f32", "b:ff", pack_norm_u16, 0, NULL},
    {"v_cvt_pknorm_i16_f32 v_cvt_pk_norm_i16_f32", "b:ff", pack_norm_i16, 0, NULL},
    {"v_cvt_pk_u8_f32", "b:fbb", pack_u8, ROUNDS_FLOAT, NULL},
    {0},
};
/* clang-format on */
