/* Integer and bit operations of the vector ALU. */
#include "isa/vector.h"

#define MEDIAN(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

INLINE u32 low_24(u32 value)
{
    return value & 0xffffff;
}

INLINE u32 signed_24(u32 value)
{
    return (u32)sign_extend(value, 24);
}

INLINE i32 signed_field(i32 value, u32 offset, u32 width)
{
    return width ? sign_extend((u32)(value >> offset), width) : 0;
}

INLINE u32 count_ones(u32 bits)
{
    bits = (bits & 0x55555555) + (bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* The lanes below this one, among the 32 that start at first. */
INLINE u32 lanes_below(u32 lane, u32 first)
{
    return lane < first ? 0 : lane - first >= 32 ? UINT32_MAX : low_mask(lane - first);
}

static u32 permute_byte(u64 bytes, u32 selector)
{
    if (selector < 8)
        return bit_field(bytes, 8 * selector, 8);
    if (selector < 12)
        return bit_field(bytes, 16 * (selector - 8) + 15, 1) * 0xff;
    return selector == 12 ? 0 : 0xff;
}

static u32 permute_bytes(u64 bytes, u32 selectors)
{
    u32 result = 0;
    for (unsigned bit = 0; bit < 32; bit += 8)
        result |= permute_byte(bytes, bit_field(selectors, bit, 8)) << bit;
    return result;
}

static i64 element(u32 packed, unsigned bit, unsigned width, bool is_signed)
{
    return is_signed ? (i64)sign_extend(packed >> bit, width) : bit_field(packed, bit, width);
}

/* A bit of signs for each source. */
static i64 dot(u32 a, u32 b, unsigned width, u32 signs)
{
    i64 sum = 0;
    for (unsigned bit = 0; bit < 32; bit += width)
        sum += element(a, bit, width, signs & 1) * element(b, bit, width, signs & 2);
    return sum;
}

static u32 sum_of_differences(u32 a, u32 b, unsigned width, bool skip_zeros_of_b)
{
    u32 sum = 0;
    for (unsigned bit = 0; bit < 32; bit += width) {
        u32 x = bit_field(a, bit, width), y = bit_field(b, bit, width);
        sum += skip_zeros_of_b && y == 0 ? 0 : MAX(x, y) - MIN(x, y);
    }
    return sum;
}

/* Four 16-bit sums, each against the bytes of a moved on by one. */
static u64 sliding_differences(u64 a, u32 b, u64 sums, bool skip_zeros_of_b)
{
    u64 result = 0;
    for (unsigned i = 0; i < 4; i++) {
        u32 sum = sum_of_differences((u32)(a >> 8 * i), b, 8, skip_zeros_of_b);
        result |= (u64)(uint16_t)(sum + (sums >> 16 * i)) << 16 * i;
    }
    return result;
}

static u32 average_bytes(u32 a, u32 b, u32 round_up)
{
    u32 result = 0;
    for (unsigned bit = 0; bit < 32; bit += 8)
        result |= (bit_field(a, bit, 8) + bit_field(b, bit, 8) + bit_field(round_up, bit, 1)) / 2
                  << bit;
    return result;
}

static u32 saturate_u32(i64 value)
{
    return (u32)clamp_integer(value, 0, UINT32_MAX);
}

static i32 saturate_i32(i64 value)
{
    return (i32)clamp_integer(value, INT32_MIN, INT32_MAX);
}

/* clang-format off */
VECTOR(mov, u32, u32, none, none, a)
BY_LANE(mov_64, u64, u64, none, none, a)
VECTOR(cndmask, u32, u32, u32, none, bit ? b : a)

VECTOR(add, u32, u32, u32, none, a + b)
VECTOR(sub, u32, u32, u32, none, a - b)
VECTOR(add3, u32, u32, u32, u32, a + b + c)
BY_LANE(add_saturating_u32, u32, u32, u32, none, (flag = a + b < a) ? UINT32_MAX : a + b)
BY_LANE(sub_saturating_u32, u32, u32, u32, none, (flag = b > a) ? 0 : a - b)
BY_LANE(add_saturating_i32, i32, i32, i32, none, saturate_i32((i64)a + b))
BY_LANE(sub_saturating_i32, i32, i32, i32, none, saturate_i32((i64)a - b))
VECTOR_WITH_FLAG(add_co, u32, u32, u32, none, a + b, d < a)
VECTOR_WITH_FLAG(sub_co, u32, u32, u32, none, a - b, b > a)
VECTOR_WITH_FLAG(addc_co, u32, u32, u32, none, a + b + bit, ((a & b) | ((a | b) & ~d)) >> 31)
VECTOR_WITH_FLAG(subb_co, u32, u32, u32, none, a - b - bit, ((~a & b) | ((~a | b) & d)) >> 31)
BY_LANE(addc_saturating, u32, u32, u32, none, (flag = (u64)a + b + bit > UINT32_MAX) ? UINT32_MAX : a + b + bit)
BY_LANE(subb_saturating, u32, u32, u32, none, (flag = (u64)b + bit > a) ? 0 : a - b - bit)

VECTOR(mul_lo, u32, u32, u32, none, a * b)
VECTOR(mul_hi_u32, u32, u32, u32, none, (u64)a * b >> 32)
VECTOR(mul_hi_i32, i32, i32, i32, none, (i64)a * b >> 32)
VECTOR(mad, u32, u32, u32, u32, a * b + c)
VECTOR(mul_u24, u32, u32, u32, none, low_24(a) * low_24(b))
VECTOR(mul_i24, u32, u32, u32, none, signed_24(a) * signed_24(b))
VECTOR(mad_u24, u32, u32, u32, u32, low_24(a) * low_24(b) + c)
VECTOR(mad_i24, u32, u32, u32, u32, signed_24(a) * signed_24(b) + c)
BY_LANE(mul_u24_saturating, u32, u32, u32, none, saturate_u32((i64)low_24(a) * low_24(b)))
BY_LANE(mul_i24_saturating, i32, u32, u32, none, saturate_i32((i64)sign_extend(a, 24) * sign_extend(b, 24)))
BY_LANE(mad_u24_saturating, u32, u32, u32, u32, saturate_u32((i64)low_24(a) * low_24(b) + c))
BY_LANE(mad_i24_saturating, i32, u32, u32, i32, saturate_i32((i64)sign_extend(a, 24) * sign_extend(b, 24) + c))
BY_LANE(mul_hi_u24, u32, u32, u32, none, (u64)low_24(a) * low_24(b) >> 32)
BY_LANE(mul_hi_i24, i32, u32, u32, none, (i64)sign_extend(a, 24) * sign_extend(b, 24) >> 32)
VECTOR_WITH_FLAG(mad_u64, u64, u32, u32, u64, (u64)a * b + c, d < c)
/* The flag is the sign of the 65-bit sum. */
VECTOR_WITH_FLAG(mad_i64, u64, i32, i32, u64, (u64)((i64)a * b) + c,
                 (((d - c) & c) | (((d - c) | c) & d)) >> 63)

VECTOR(min_u32, u32, u32, u32, none, MIN(a, b))
VECTOR(min_i32, i32, i32, i32, none, MIN(a, b))
VECTOR(max_u32, u32, u32, u32, none, MAX(a, b))
VECTOR(max_i32, i32, i32, i32, none, MAX(a, b))
BY_LANE(min3_u32, u32, u32, u32, u32, MIN(MIN(a, b), c))
BY_LANE(min3_i32, i32, i32, i32, i32, MIN(MIN(a, b), c))
BY_LANE(max3_u32, u32, u32, u32, u32, MAX(MAX(a, b), c))
BY_LANE(max3_i32, i32, i32, i32, i32, MAX(MAX(a, b), c))
BY_LANE(med3_u32, u32, u32, u32, u32, MEDIAN(a, b, c))
BY_LANE(med3_i32, i32, i32, i32, i32, MEDIAN(a, b, c))
BY_LANE(minmax_u32, u32, u32, u32, u32, MAX(MIN(a, b), c))
BY_LANE(minmax_i32, i32, i32, i32, i32, MAX(MIN(a, b), c))
BY_LANE(maxmin_u32, u32, u32, u32, u32, MIN(MAX(a, b), c))
BY_LANE(maxmin_i32, i32, i32, i32, i32, MIN(MAX(a, b), c))

VECTOR(not, u32, u32, none, none, ~a)
VECTOR(and, u32, u32, u32, none, a & b)
VECTOR(or, u32, u32, u32, none, a | b)
VECTOR(xor, u32, u32, u32, none, a ^ b)
BY_LANE(xnor, u32, u32, u32, none, ~(a ^ b))
VECTOR(or3, u32, u32, u32, u32, a | b | c)
VECTOR(xor3, u32, u32, u32, u32, a ^ b ^ c)
VECTOR(and_or, u32, u32, u32, u32, (a & b) | c)
VECTOR(xor_add, u32, u32, u32, u32, (a ^ b) + c)

VECTOR(lshl, u32, u32, u32, none, a << (b & 31))
VECTOR(lshr, u32, u32, u32, none, a >> (b & 31))
VECTOR(ashr, i32, i32, u32, none, a >> (b & 31))
VECTOR(lshl_16, u32, u32, u32, none, a << (b & 15))
VECTOR(shr_16, i32, i32, u32, none, a >> (b & 15))
VECTOR(lshl_64, u64, u64, u32, none, a << (b & 63))
VECTOR(lshr_64, u64, u64, u32, none, a >> (b & 63))
VECTOR(ashr_64, i64, i64, u32, none, a >> (b & 63))
VECTOR(lshl_add, u32, u32, u32, u32, (a << (b & 31)) + c)
VECTOR(lshl_add_64, u64, u64, u32, u64, (a << (b & 7)) + c)
VECTOR(add_lshl, u32, u32, u32, u32, (a + b) << (c & 31))
VECTOR(lshl_or, u32, u32, u32, u32, a << (b & 31) | c)
VECTOR(alignbit, u32, u32, u32, u32, a << 1 << (~c & 31) | b >> (c & 31))
BY_LANE(alignbyte, u32, u32, u32, u32, join_words(b, a) >> 8 * (c & 3))

VECTOR(bfe_u32, u32, u32, u32, u32, a >> (b & 31) & low_mask(c))
VECTOR(bfe_i32, i32, i32, u32, u32, signed_field(a, b & 31, c & 31))
VECTOR(bfi, u32, u32, u32, u32, (a & b) | (~a & c))
BY_LANE(bfm, u32, u32, u32, none, low_mask(a) << (b & 31))
BY_LANE(bfrev, u32, u32, none, none, reverse_bits(a, 32))
BY_LANE(perm, u32, u32, u32, u32, permute_bytes(join_words(b, a), c))
VECTOR(bcnt, u32, u32, u32, none, count_ones(a) + b)
VECTOR(mbcnt_lo, u32, u32, u32, none, count_ones(a & lanes_below((u32)lane, 0)) + b)
VECTOR(mbcnt_hi, u32, u32, u32, none, count_ones(a & lanes_below((u32)lane, 32)) + b)
BY_LANE(ffbl, u32, u32, none, none, first_one_from_low(a))
BY_LANE(ffbh_u32, u32, u32, none, none, first_one_from_high(a, 32))
BY_LANE(ffbh_i32, u32, i32, none, none, first_unlike_sign(a, 32))

BY_LANE(sad_u8, u32, u32, u32, u32, sum_of_differences(a, b, 8, false) + c)
BY_LANE(sad_hi_u8, u32, u32, u32, u32, (sum_of_differences(a, b, 8, false) << 16) + c)
BY_LANE(msad_u8, u32, u32, u32, u32, sum_of_differences(a, b, 8, true) + c)
BY_LANE(sad_u16, u32, u32, u32, u32, sum_of_differences(a, b, 16, false) + c)
BY_LANE(sad_u32, u32, u32, u32, u32, sum_of_differences(a, b, 32, false) + c)
BY_LANE(qsad, u64, u64, u32, u64, sliding_differences(a, b, c, false))
BY_LANE(mqsad, u64, u64, u32, u64, sliding_differences(a, b, c, true))
BY_LANE(lerp_u8, u32, u32, u32, u32, average_bytes(a, b, c))

#define DOT(name, type, width, signs)                                                              \
    BY_LANE(name, type, u32, u32, type, dot(a, b, width, signs) + c)                               \
    BY_LANE(name##_saturating, type, u32, u32, type, saturate_##type(dot(a, b, width, signs) + c))

DOT(dot2_i16, i32, 16, 3)
DOT(dot2_u16, u32, 16, 0)
DOT(dot4_i8, i32, 8, 3)
DOT(dot4_u8, u32, 8, 0)
DOT(dot4_iu8, i32, 8, given.signed_sources)
DOT(dot8_i4, i32, 4, 3)
DOT(dot8_u4, u32, 4, 0)
DOT(dot8_iu4, i32, 4, given.signed_sources)

/* An operation on three sources, for each integer type. */
#define THREE_WAY(name)                                                                            \
    {"v_" #name "_u32", "b:bbb", name##_u32, CLAMPS, NULL},                                        \
    {"v_" #name "_i32", "b:bbb", name##_i32, CLAMPS, NULL},                                        \
    {"v_" #name "_u16", "w:www", name##_u32, CLAMPS | KEEPS_HIGH, NULL},                           \
    {"v_" #name "_i16", "s:sss", name##_i32, CLAMPS | KEEPS_HIGH, NULL}

const struct meaning integer_meanings[] = {
    {"v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", "b:b", mov, 0, NULL},
    {"v_mov_b64", "q:q", mov_64, 0, NULL},
    {"v_mov_b16", "w:w", mov, 0, NULL},
    {"v_cndmask_b32", "b:ffm", cndmask, RAW_SOURCES, NULL},
    {"v_cndmask_b16", "w:xxm", cndmask, RAW_SOURCES, NULL},

    {"v_add_u32 v_add_nc_u32", "b:bb", add, 0, add_saturating_u32},
    {"v_sub_u32 v_sub_nc_u32", "b:bb", sub, 0, sub_saturating_u32},
    {"v_subrev_u32 v_subrev_nc_u32", "b:bb", sub, SWAPPED, sub_saturating_u32},
    {"v_add_i32 v_add_nc_i32", "b:bb", add, 0, add_saturating_i32},
    {"v_sub_i32 v_sub_nc_i32", "b:bb", sub, 0, sub_saturating_i32},
    {"v_add_u16 v_add_nc_u16", "w:ww", add, CLAMPS, NULL},
    {"v_sub_u16 v_sub_nc_u16", "w:ww", sub, 0, sub_saturating_u32},
    {"v_subrev_u16", "w:ww", sub, SWAPPED, sub_saturating_u32},
    {"v_add_i16 v_add_nc_i16", "s:ss", add, CLAMPS | KEEPS_HIGH, NULL},
    {"v_sub_i16 v_sub_nc_i16", "s:ss", sub, CLAMPS | KEEPS_HIGH, NULL},
    {"v_add3_u32", "b:bbb", add3, 0, NULL},
    {"v_add_co_u32", "bm:bb", add_co, 0, add_saturating_u32},
    {"v_sub_co_u32", "bm:bb", sub_co, 0, sub_saturating_u32},
    {"v_subrev_co_u32", "bm:bb", sub_co, SWAPPED, sub_saturating_u32},
    {"v_addc_u32 v_addc_co_u32 v_add_co_ci_u32", "bm:bbm", addc_co, 0, addc_saturating},
    {"v_subb_u32 v_subb_co_u32 v_sub_co_ci_u32", "bm:bbm", subb_co, 0, subb_saturating},
    {"v_subbrev_u32 v_subbrev_co_u32 v_subrev_co_ci_u32", "bm:bbm", subb_co, SWAPPED, subb_saturating},

    {"v_mul_lo_u32 v_mul_lo_i32", "b:bb", mul_lo, 0, NULL},
    {"v_mul_lo_u16", "w:ww", mul_lo, 0, NULL},
    {"v_mul_hi_u32", "b:bb", mul_hi_u32, 0, NULL},
    {"v_mul_hi_i32", "b:bb", mul_hi_i32, 0, NULL},
    {"v_mul_u32_u24", "b:bb", mul_u24, 0, mul_u24_saturating},
    {"v_mul_i32_i24", "b:bb", mul_i24, 0, mul_i24_saturating},
    {"v_mul_hi_u32_u24", "b:bb", mul_hi_u24, 0, NULL},
    {"v_mul_hi_i32_i24", "b:bb", mul_hi_i24, 0, NULL},
    {"v_mad_u32_u24", "b:bbb", mad_u24, 0, mad_u24_saturating},
    {"v_mad_i32_i24", "b:bbb", mad_i24, 0, mad_i24_saturating},
    {"v_mad_u16", "w:www", mad, CLAMPS | KEEPS_HIGH, NULL},
    {"v_mad_i16", "s:sss", mad, CLAMPS | KEEPS_HIGH, NULL},
    {"v_mad_legacy_u16", "w:www", mad, CLAMPS, NULL},
    {"v_mad_legacy_i16", "s:sss", mad, CLAMPS, NULL},
    {"v_mad_u32_u16", "b:wwb", mad, 0, mad_u24_saturating},
    {"v_mad_i32_i16", "b:ssb", mad, 0, mad_i24_saturating},
    {"v_mad_u64_u32 v_mad_co_u64_u32", "qm:bbq", mad_u64, 0, NULL},
    {"v_mad_i64_i32 v_mad_co_i64_i32", "lm:bbl", mad_i64, 0, NULL},

    {"v_min_u32", "b:bb", min_u32, CLAMPS, NULL},
    {"v_min_i32", "b:bb", min_i32, CLAMPS, NULL},
    {"v_max_u32", "b:bb", max_u32, CLAMPS, NULL},
    {"v_max_i32", "b:bb", max_i32, CLAMPS, NULL},
    {"v_min_u16", "w:ww", min_u32, CLAMPS, NULL},
    {"v_min_i16", "s:ss", min_i32, CLAMPS, NULL},
    {"v_max_u16", "w:ww", max_u32, CLAMPS, NULL},
    {"v_max_i16", "s:ss", max_i32, CLAMPS, NULL},
    THREE_WAY(min3),
    THREE_WAY(max3),
    THREE_WAY(med3),
    {"v_minmax_u32", "b:bbb", minmax_u32, 0, NULL},
    {"v_minmax_i32", "b:bbb", minmax_i32, 0, NULL},
    {"v_maxmin_u32", "b:bbb", maxmin_u32, 0, NULL},
    {"v_maxmin_i32", "b:bbb", maxmin_i32, 0, NULL},

    {"v_not_b32", "b:b", not, 0, NULL},
    {"v_and_b32", "b:bb", and, 0, NULL},
    {"v_or_b32", "b:bb", or, 0, NULL},
    {"v_xor_b32", "b:bb", xor, 0, NULL},
    {"v_not_b16", "w:w", not, 0, NULL},
    {"v_and_b16", "w:ww", and, 0, NULL},
    {"v_or_b16", "w:ww", or, 0, NULL},
    {"v_xor_b16", "w:ww", xor, 0, NULL},
    {"v_xnor_b32", "b:bb", xnor, 0, NULL},
    {"v_or3_b32", "b:bbb", or3, 0, NULL},
    {"v_xor3_b32", "b:bbb", xor3, 0, NULL},
    {"v_and_or_b32", "b:bbb", and_or, 0, NULL},
    {"v_xad_u32", "b:bbb", xor_add, 0, NULL},

    {"v_lshlrev_b32", "b:bb", lshl, SWAPPED, NULL},
    {"v_lshrrev_b32", "b:bb", lshr, SWAPPED, NULL},
    {"v_ashrrev_i32", "b:bb", ashr, SWAPPED, NULL},
    {"v_lshlrev_b16", "w:ww", lshl_16, SWAPPED, NULL},
    {"v_lshrrev_b16", "w:ww", shr_16, SWAPPED, NULL},
    {"v_ashrrev_i16", "s:ws", shr_16, SWAPPED, NULL},
    {"v_lshlrev_b64", "q:bq", lshl_64, SWAPPED, NULL},
    {"v_lshrrev_b64", "q:bq", lshr_64, SWAPPED, NULL},
    {"v_ashrrev_i64", "l:bl", ashr_64, SWAPPED, NULL},
    {"v_lshl_add_u32", "b:bbb", lshl_add, 0, NULL},
    {"v_lshl_add_u64", "q:qbq", lshl_add_64, 0, NULL},
    {"v_add_lshl_u32", "b:bbb", add_lshl, 0, NULL},
    {"v_lshl_or_b32", "b:bbb", lshl_or, 0, NULL},
    {"v_alignbit_b32", "b:bbb", alignbit, LAST_HAS_HALVES, NULL},
    {"v_alignbyte_b32", "b:bbb", alignbyte, LAST_HAS_HALVES, NULL},

    {"v_bfe_u32", "b:bbb", bfe_u32, 0, NULL},
    {"v_bfe_i32", "b:bbb", bfe_i32, 0, NULL},
    {"v_bfi_b32", "b:bbb", bfi, 0, NULL},
    {"v_bfm_b32", "b:bb", bfm, 0, NULL},
    {"v_bfrev_b32", "b:b", bfrev, 0, NULL},
    {"v_perm_b32", "b:bbb", perm, 0, NULL},
    {"v_bcnt_u32_b32", "b:bb", bcnt, 0, NULL},
    {"v_mbcnt_lo_u32_b32", "b:bb", mbcnt_lo, 0, NULL},
    {"v_mbcnt_hi_u32_b32", "b:bb", mbcnt_hi, 0, NULL},
    {"v_ffbl_b32 v_ctz_i32_b32", "b:b", ffbl, 0, NULL},
    {"v_ffbh_u32 v_clz_i32_u32", "b:b", ffbh_u32, 0, NULL},
    {"v_ffbh_i32 v_cls_i32", "b:b", ffbh_i32, 0, NULL},
    {"v_cvt_u32_u16", "b:w", mov, 0, NULL},
    {"v_cvt_i32_i16", "b:s", mov, 0, NULL},

    {"v_sad_u8", "b:bbb", sad_u8, 0, NULL},
    {"v_sad_hi_u8", "b:bbb", sad_hi_u8, 0, NULL},
    {"v_msad_u8", "b:bbb", msad_u8, 0, NULL},
    {"v_sad_u16", "b:bbb", sad_u16, 0, NULL},
    {"v_sad_u32", "b:bbb", sad_u32, 0, NULL},
    {"v_qsad_pk_u16_u8", "q:qbq", qsad, 0, NULL},
    {"v_mqsad_pk_u16_u8", "q:qbq", mqsad, 0, NULL},
    {"v_lerp_u8", "b:bbb", lerp_u8, 0, NULL},
    {"v_dot2_i32_i16", "b:nnb", dot2_i16, 0, dot2_i16_saturating},
    {"v_dot2_u32_u16", "b:nnb", dot2_u16, 0, dot2_u16_saturating},
    {"v_dot4_i32_i8", "b:bbb", dot4_i8, 0, dot4_i8_saturating},
    {"v_dot4_u32_u8", "b:bbb", dot4_u8, 0, dot4_u8_saturating},
    {"v_dot8_i32_i4", "b:bbb", dot8_i4, 0, dot8_i4_saturating},
    {"v_dot8_u32_u4", "b:bbb", dot8_u4, 0, dot8_u4_saturating},
    {"v_dot4_i32_iu8", "b:bbb", dot4_iu8, SIGNS_GIVEN, dot4_iu8_saturating},
    {"v_dot8_i32_iu4", "b:bbb", dot8_iu4, SIGNS_GIVEN, dot8_iu4_saturating},
    {"v_dot2c_i32_i16", "b:bbb", dot2_i16, ACCUMULATES, NULL},
    {"v_dot4c_i32_i8", "b:bbb", dot4_i8, ACCUMULATES, NULL},
    {"v_dot8c_i32_i4", "b:bbb", dot8_i4, ACCUMULATES, NULL},
    {0},
};
/* clang-format on */
