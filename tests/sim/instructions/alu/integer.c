/* Integer and bit operations. */
#include "operation.h"

static wide with_flag(struct lane *lane, wide result, bool flag)
{
    lane->flag = flag;
    return result;
}

static wide count_bits(wide value, unsigned width, unsigned wanted)
{
    wide count = 0;
    for (unsigned bit = 0; bit < width; bit++)
        count += bits_of(value, bit, 1) == wanted;
    return count;
}

static wide lowest_bit(wide value, unsigned width, unsigned wanted)
{
    for (unsigned bit = 0; bit < width; bit++)
        if (bits_of(value, bit, 1) == wanted)
            return bit;
    return -1;
}

static wide reversed(wide value, unsigned width)
{
    wide result = 0;
    for (unsigned bit = 0; bit < width; bit++)
        result = 2 * result + bits_of(value, bit, 1);
    return result;
}

static wide whole_quads(wide value, unsigned width)
{
    wide result = 0;
    for (unsigned bit = 0; bit < width; bit += 4)
        result += bits_of(value, bit, 4) ? 15 * power_of_two(bit) : 0;
    return result;
}

static wide distance(wide a, wide b)
{
    return a > b ? a - b : b - a;
}

static wide median(wide a, wide b, wide c)
{
    return a + b + c - MIN(MIN(a, b), c) - MAX(MAX(a, b), c);
}

static wide shift_count(wide count, unsigned width)
{
    return count & (width - 1);
}

/* The control word has the first bit in its low half, and the length in its high half. */
static wide scalar_field(wide (*extract)(wide, wide, wide), wide value, wide control,
                         unsigned width)
{
    return extract(value, shift_count(control, width), MIN(bits_of(control, 16, 7), width));
}

static wide permuted_byte(wide bytes, wide selector)
{
    static const unsigned sign_bits[] = {15, 31, 47, 63};
    if (selector >= 12)
        return selector == 12 ? 0 : 0xff;
    return selector >= 8 ? 0xff * bits_of(bytes, sign_bits[selector - 8], 1)
                         : bits_of(bytes, 8 * selector, 8);
}

static wide permuted(wide bytes, wide selectors)
{
    wide result = 0;
    for (unsigned bit = 0; bit < 32; bit += 8)
        result += permuted_byte(bytes, bits_of(selectors, bit, 8)) << bit;
    return result;
}

static wide byte_averages(wide a, wide b, wide c)
{
    wide result = 0;
    for (unsigned bit = 0; bit < 32; bit += 8)
        result += (bits_of(a, bit, 8) + bits_of(b, bit, 8) + bits_of(c, bit, 1)) >> 1 << bit;
    return result;
}

static wide differences(wide a, wide b, unsigned size, bool is_masked)
{
    wide sum = 0;
    for (unsigned bit = 0; bit < 32; bit += size)
        if (!is_masked || bits_of(b, bit, size))
            sum += distance(bits_of(a, bit, size), bits_of(b, bit, size));
    return sum;
}

static wide quad_differences(wide a, wide b, wide c, bool is_masked)
{
    wide result = 0;
    for (unsigned i = 0; i < 4; i++)
        result += bits_of(differences(a >> 8 * i, b, 8, is_masked) + (c >> 16 * i), 0, 16)
                  << 16 * i;
    return result;
}

static wide dot(wide a, wide b, unsigned size, bool a_is_signed, bool b_is_signed)
{
    wide sum = 0;
    for (unsigned bit = 0; bit < 32; bit += size)
        sum += (a_is_signed ? signed_bits_of : bits_of)(a, bit, size) *
               (b_is_signed ? signed_bits_of : bits_of)(b, bit, size);
    return sum;
}

static wide u24(wide value)
{
    return bits_of(value, 0, 24);
}

static wide i24(wide value)
{
    return signed_bits_of(value, 0, 24);
}

#define CARRIES (SATURATES | FLAG_IF_OVERFLOW)

/* clang-format off */
INTEGER("mov_T", "b16 b32 b64", "T = T", 0, a)
INTEGER("accvgpr_read_b32", "", "u32 = acc:u32", 0, a)
INTEGER("accvgpr_write_b32", "", "acc:u32 = u32", 0, a)
INTEGER("accvgpr_mov_b32", "", "acc:u32 = acc:u32", 0, a)
INTEGER("s_movk_i32", "", "i32 = imm:i16", 0, a)
INTEGER("s_cmov_T", "b32 b64", "T = T d:T flag", 0, lane->flag ? a : b)
INTEGER("s_cmovk_i32", "", "i32 = imm:i16 d:i32 flag", 0, lane->flag ? a : b)
INTEGER("s_cselect_T", "b32 b64", "T = T T flag", 0, lane->flag ? a : b)
INTEGER("cndmask_b32", "", "u32 = r32 r32 flag", 0, lane->flag ? b : a)
INTEGER("cndmask_b16", "", "u16 = r16 r16 flag", 0, lane->flag ? b : a)

INTEGER("add_T add_nc_T", "u16 u32 i32 u64", "T = T T", SATURATES, a + b)
INTEGER("sub_T sub_nc_T", "u16 u32 i32 u64", "T = T T", SATURATES, a - b)
INTEGER("subrev_T subrev_nc_T", "u16 u32", "T = T T", SATURATES, b - a)
INTEGER("add_T add_nc_T", "i16", "T = T T", SATURATES | KEEPS_HALF, a + b)
INTEGER("sub_T sub_nc_T", "i16", "T = T T", SATURATES | KEEPS_HALF, a - b)
INTEGER("add_co_T add_T@8 s_add_T", "u32 i32", "T flag = T T", CARRIES, a + b)
INTEGER("sub_co_T sub_T@8 s_sub_T", "u32 i32", "T flag = T T", CARRIES, a - b)
INTEGER("subrev_co_T subrev_T@8", "u32", "T flag = T T", CARRIES, b - a)
INTEGER("addc_T addc_co_T add_co_ci_T", "u32", "T flag = T T flag", CARRIES, a + b + lane->flag)
INTEGER("subb_T subb_co_T sub_co_ci_T", "u32", "T flag = T T flag", CARRIES, a - b - lane->flag)
INTEGER("subbrev_T subbrev_co_T subrev_co_ci_T", "u32", "T flag = T T flag", CARRIES, b - a - lane->flag)
INTEGER("s_addk_T s_addk_co_T", "i32", "T flag = d:T imm:i16", FLAG_IF_OVERFLOW, a + b)
INTEGER("s_lshl1_add_T", "u32", "T flag = T T", FLAG_IF_OVERFLOW, 2 * a + b)
INTEGER("s_lshl2_add_T", "u32", "T flag = T T", FLAG_IF_OVERFLOW, 4 * a + b)
INTEGER("s_lshl3_add_T", "u32", "T flag = T T", FLAG_IF_OVERFLOW, 8 * a + b)
INTEGER("s_lshl4_add_T", "u32", "T flag = T T", FLAG_IF_OVERFLOW, 16 * a + b)
INTEGER("add3_T", "u32", "T = T T T", 0, a + b + c)
INTEGER("s_abs_T", "i32", "T flag = T", FLAG_IF_NONZERO, distance(a, 0))
INTEGER("s_absdiff_T", "i32", "T flag = T T", FLAG_IF_NONZERO, distance(signed_bits_of(a - b, 0, 32), 0))

INTEGER("mul_lo_T", "u16 u32 i32", "T = T T", 0, a * b)
INTEGER("s_mul_i32", "", "i32 = i32 i32", 0, a * b)
INTEGER("s_mul_u64", "", "u64 = u64 u64", 0, signed_bits_of(a, 0, 64) * signed_bits_of(b, 0, 64))
INTEGER("s_mulk_T", "i32", "T = d:T imm:i16", 0, a * b)
INTEGER("mul_hi_T", "u32 i32", "T = T T", 0, a * b >> 32)
INTEGER("mul_T_u24", "u32", "T = T T", SATURATES, u24(a) * u24(b))
INTEGER("mul_T_i24", "i32", "T = T T", SATURATES, i24(a) * i24(b))
INTEGER("mul_hi_T_u24", "u32", "T = T T", 0, u24(a) * u24(b) >> 32)
INTEGER("mul_hi_T_i24", "i32", "T = T T", 0, i24(a) * i24(b) >> 32)
INTEGER("mad_T_u24", "u32", "T = T T T", SATURATES, u24(a) * u24(b) + c)
INTEGER("mad_T_i24", "i32", "T = T T T", SATURATES, i24(a) * i24(b) + c)
INTEGER("mad_T", "u16 i16", "T = T T T", SATURATES | KEEPS_HALF, a * b + c)
INTEGER("mad_legacy_T", "u16 i16", "T = T T T", SATURATES, a * b + c)
INTEGER("mad_u32_T", "u16", "u32 = T T u32", SATURATES, a * b + c)
INTEGER("mad_i32_T", "i16", "i32 = T T i32", SATURATES, a * b + c)
INTEGER("mad_T_u32 mad_co_T_u32", "u64", "T flag = u32 u32 T", 0, with_flag(lane, a * b + c, bits_of(a * b + c, 64, 1)))
INTEGER("mad_T_i32 mad_co_T_i32", "i64", "T flag = i32 i32 T", 0, with_flag(lane, a * b + c, bits_of(a * b + c, 64, 1)))

INTEGER("s_min_T", "u32 i32", "T flag = T T", 0, with_flag(lane, MIN(a, b), a < b))
INTEGER("s_max_T", "u32 i32", "T flag = T T", 0, with_flag(lane, MAX(a, b), a >= b))
INTEGER("min_T", "u16 i16 u32 i32", "T = T T", SATURATES, MIN(a, b))
INTEGER("max_T", "u16 i16 u32 i32", "T = T T", SATURATES, MAX(a, b))
INTEGER("min3_T", "u16 i16 u32 i32", "T = T T T", SATURATES | KEEPS_HALF, MIN(MIN(a, b), c))
INTEGER("max3_T", "u16 i16 u32 i32", "T = T T T", SATURATES | KEEPS_HALF, MAX(MAX(a, b), c))
INTEGER("med3_T", "u16 i16 u32 i32", "T = T T T", SATURATES | KEEPS_HALF, median(a, b, c))
INTEGER("minmax_T", "u32 i32", "T = T T T", 0, MAX(MIN(a, b), c))
INTEGER("maxmin_T", "u32 i32", "T = T T T", 0, MIN(MAX(a, b), c))

INTEGER("not_T", "b16 b32", "T = T", 0, ~a)
INTEGER("and_T", "b16 b32", "T = T T", 0, a & b)
INTEGER("or_T", "b16 b32", "T = T T", 0, a | b)
INTEGER("xor_T", "b16 b32", "T = T T", 0, a ^ b)
INTEGER("xnor_T", "b32", "T = T T", 0, ~(a ^ b))
INTEGER("or3_T", "b32", "T = T T T", 0, a | b | c)
INTEGER("xor3_T", "b32", "T = T T T", 0, a ^ b ^ c)
INTEGER("and_or_T", "b32", "T = T T T", 0, (a & b) | c)
INTEGER("xad_T", "u32", "T = T T T", 0, (a ^ b) + c)
INTEGER("bfi_T", "b32", "T = T T T", 0, (a & b) | (~a & c))

INTEGER("s_not_T", "b32 b64", "T flag = T", FLAG_IF_NONZERO, ~a)
INTEGER("s_and_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, a & b)
INTEGER("s_or_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, a | b)
INTEGER("s_xor_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, a ^ b)
INTEGER("s_nand_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, ~(a & b))
INTEGER("s_nor_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, ~(a | b))
INTEGER("s_xnor_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, ~(a ^ b))
INTEGER("s_andn2_T s_and_not1_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, a & ~b)
INTEGER("s_orn2_T s_or_not1_T", "b32 b64", "T flag = T T", FLAG_IF_NONZERO, a | ~b)
INTEGER("s_wqm_T", "b32 b64", "T flag = T", FLAG_IF_NONZERO, whole_quads(a, width))

#define SAVE_EXEC(names, result) INTEGER(names, "b32 b64", "T flag = T exec:T", SAVES_EXEC | FLAG_IF_NONZERO, result)
SAVE_EXEC("s_and_saveexec_T", a & b)
SAVE_EXEC("s_or_saveexec_T", a | b)
SAVE_EXEC("s_xor_saveexec_T", a ^ b)
SAVE_EXEC("s_nand_saveexec_T", ~(a & b))
SAVE_EXEC("s_nor_saveexec_T", ~(a | b))
SAVE_EXEC("s_xnor_saveexec_T", ~(a ^ b))
SAVE_EXEC("s_andn1_saveexec_T s_and_not0_saveexec_T", ~a & b)
SAVE_EXEC("s_andn2_saveexec_T s_and_not1_saveexec_T", a & ~b)
SAVE_EXEC("s_orn1_saveexec_T s_or_not0_saveexec_T", ~a | b)
SAVE_EXEC("s_orn2_saveexec_T s_or_not1_saveexec_T", a | ~b)

INTEGER("s_lshl_T", "b32 b64", "T flag = T u32", FLAG_IF_NONZERO, a << shift_count(b, width))
INTEGER("s_lshr_T", "b32 b64", "T flag = T u32", FLAG_IF_NONZERO, a >> shift_count(b, width))
INTEGER("s_ashr_T", "i32 i64", "T flag = T u32", FLAG_IF_NONZERO, a >> shift_count(b, width))
INTEGER("lshlrev_T", "b16 b32", "T = T T", 0, b << shift_count(a, width))
INTEGER("lshrrev_T", "b16 b32", "T = T T", 0, b >> shift_count(a, width))
INTEGER("ashrrev_T", "i16 i32", "T = T T", 0, b >> shift_count(a, width))
INTEGER("lshlrev_T", "b64", "T = u32 T", 0, b << shift_count(a, 64))
INTEGER("lshrrev_T", "b64", "T = u32 T", 0, b >> shift_count(a, 64))
INTEGER("ashrrev_T", "i64", "T = u32 T", 0, b >> shift_count(a, 64))
INTEGER("lshl_add_T", "u32", "T = T T T", 0, (a << b % 32) + c)
INTEGER("lshl_add_T", "u64", "T = T u32 T", 0, (a << b % 8) + c)
INTEGER("add_lshl_T", "u32", "T = T T T", 0, (a + b) << c % 32)
INTEGER("lshl_or_T", "b32", "T = T T T", 0, a << b % 32 | c)
INTEGER("alignbit_T", "b32", "T = T T u16", 0, (a << 32 | b) >> c % 32)
INTEGER("alignbyte_T", "b32", "T = T T u16", 0, (a << 32 | b) >> c % 4 * 8)

INTEGER("s_bfe_T", "u32 u64", "T flag = T u32", FLAG_IF_NONZERO, scalar_field(bits_of, a, b, width))
INTEGER("s_bfe_T", "i32 i64", "T flag = T u32", FLAG_IF_NONZERO, scalar_field(signed_bits_of, a, b, width))
INTEGER("bfe_T", "u32", "T = T u32 u32", 0, bits_of(a, b % 32, c % 32))
INTEGER("bfe_T", "i32", "T = T u32 u32", 0, signed_bits_of(a, b % 32, c % 32))
INTEGER("bfm_T", "b32", "T = u32 u32", 0, (power_of_two(a % 32) - 1) << b % 32)
INTEGER("bfm_T", "b64", "T = u32 u32", 0, (power_of_two(a % 64) - 1) << b % 64)
INTEGER("s_bitset0_T", "b32 b64", "T = d:T u32", 0, a & ~power_of_two(b % width))
INTEGER("s_bitset1_T", "b32 b64", "T = d:T u32", 0, a | power_of_two(b % width))
INTEGER("s_bitcmp0_T", "b32 b64", "flag = T u32", 0, !bits_of(a, b % width, 1))
INTEGER("s_bitcmp1_T", "b32 b64", "flag = T u32", 0, bits_of(a, b % width, 1))
INTEGER("bfrev_T s_brev_T", "b32 b64", "T = T", 0, reversed(a, width))
INTEGER("perm_T", "b32", "T = T T T", 0, permuted(a << 32 | b, c))
INTEGER("s_sext_T_i8", "i32", "T = T", 0, signed_bits_of(a, 0, 8))
INTEGER("s_sext_T_i16", "i32", "T = T", 0, signed_bits_of(a, 0, 16))
INTEGER("s_pack_ll_T_b16", "b32", "T = T T", 0, bits_of(b, 0, 16) << 16 | bits_of(a, 0, 16))
INTEGER("s_pack_lh_T_b16", "b32", "T = T T", 0, bits_of(b, 16, 16) << 16 | bits_of(a, 0, 16))
INTEGER("s_pack_hl_T_b16", "b32", "T = T T", 0, bits_of(b, 0, 16) << 16 | bits_of(a, 16, 16))
INTEGER("s_pack_hh_T_b16", "b32", "T = T T", 0, bits_of(b, 16, 16) << 16 | bits_of(a, 16, 16))

INTEGER("s_bcnt0_i32_T", "b32 b64", "i32 flag = T", FLAG_IF_NONZERO, count_bits(a, width, 0))
INTEGER("s_bcnt1_i32_T", "b32 b64", "i32 flag = T", FLAG_IF_NONZERO, count_bits(a, width, 1))
INTEGER("bcnt_u32_T", "b32", "T = T T", 0, count_bits(a, 32, 1) + b)
INTEGER("mbcnt_lo_u32_T", "b32", "T = T T", 0, count_bits(a, lane->index, 1) + b)
INTEGER("mbcnt_hi_u32_T", "b32", "T = T T", 0, count_bits(a << 32, lane->index, 1) + b)
INTEGER("s_ff0_i32_T", "b32 b64", "i32 = T", 0, lowest_bit(a, width, 0))
INTEGER("s_ff1_i32_T ffbl_T ctz_i32_T", "b32 b64", "i32 = T", 0, lowest_bit(a, width, 1))
INTEGER("s_flbit_i32_T ffbh_T clz_i32_T", "b32 b64 u32 u64", "i32 = T", 0, lowest_bit(reversed(a, width), width, 1))
INTEGER("s_flbit_T ffbh_T cls_T s_flbit_i32_T cls_i32_T", "i32 i64", "i32 = T", 0, lowest_bit(reversed(a, width), width, a >= 0))

INTEGER("lerp_u8", "u32", "T = T T T", 0, byte_averages(a, b, c))
INTEGER("sad_u8", "u32", "T = T T T", 0, differences(a, b, 8, false) + c)
INTEGER("sad_hi_u8", "u32", "T = T T T", 0, (differences(a, b, 8, false) << 16) + c)
INTEGER("sad_u16", "u32", "T = T T T", 0, differences(a, b, 16, false) + c)
INTEGER("sad_u32", "u32", "T = T T T", 0, distance(a, b) + c)
INTEGER("msad_u8", "u32", "T = T T T", 0, differences(a, b, 8, true) + c)
INTEGER("qsad_pk_u16_u8", "u64", "T = T u32 T", 0, quad_differences(a, b, c, false))
INTEGER("mqsad_pk_u16_u8", "u64", "T = T u32 T", 0, quad_differences(a, b, c, true))

INTEGER("dot2_T_u16", "u32", "T = u16x2 u16x2 T", SATURATES, dot(a, b, 16, false, false) + c)
INTEGER("dot2_T_i16", "i32", "T = u16x2 u16x2 T", SATURATES, dot(a, b, 16, true, true) + c)
INTEGER("dot4_T_u8", "u32", "T = u32 u32 T", SATURATES, dot(a, b, 8, false, false) + c)
INTEGER("dot4_T_i8", "i32", "T = u32 u32 T", SATURATES, dot(a, b, 8, true, true) + c)
INTEGER("dot8_T_u4", "u32", "T = u32 u32 T", SATURATES, dot(a, b, 4, false, false) + c)
INTEGER("dot8_T_i4", "i32", "T = u32 u32 T", SATURATES, dot(a, b, 4, true, true) + c)
INTEGER("dot4_T_iu8", "i32", "T = u32 u32 T", SATURATES | SIGNS_IN_NEG, dot(a, b, 8, lane->is_signed[0], lane->is_signed[1]) + c)
INTEGER("dot8_T_iu4", "i32", "T = u32 u32 T", SATURATES | SIGNS_IN_NEG, dot(a, b, 4, lane->is_signed[0], lane->is_signed[1]) + c)
INTEGER("dot2c_T_i16", "i32", "T = u32 u32 d:T", 0, dot(a, b, 16, true, true) + c)
INTEGER("dot4c_T_i8", "i32", "T = u32 u32 d:T", 0, dot(a, b, 8, true, true) + c)
INTEGER("dot8c_T_i4", "i32", "T = u32 u32 d:T", 0, dot(a, b, 4, true, true) + c)
/* clang-format on */
