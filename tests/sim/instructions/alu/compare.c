/* Comparisons. With no other result, the expression is the flag. */
#include "operation.h"

/* The bit of the mask that stands for a value's class. */
static unsigned class_of(uint64_t bits, unsigned width)
{
    bool is_negative = bits & sign_bit(width);
    if (is_nan_bits(bits, width))
        return bits & quiet_bit(width) ? 1 : 0;
    if (magnitude_bits(bits, width) == infinity_bits(width))
        return is_negative ? 2 : 9;
    if (exponent_field(bits, width) > 0)
        return is_negative ? 3 : 8;
    if (magnitude_bits(bits, width) > 0)
        return is_negative ? 4 : 7;
    return is_negative ? 5 : 6;
}

#define OF_INTEGERS(names, test) INTEGER(names, "u16 i16 u32 i32 u64 i64", "flag = T T", 0, test)
#define OF_FLOATS(names, test) INTEGER(names, "f16 f32 f64", "flag = T T", 0, test)

/* clang-format off */
OF_INTEGERS("cmp_f_T", false)
OF_INTEGERS("cmp_lt_T", a < b)
OF_INTEGERS("cmp_eq_T", a == b)
OF_INTEGERS("cmp_le_T", a <= b)
OF_INTEGERS("cmp_gt_T", a > b)
OF_INTEGERS("cmp_ne_T cmp_lg_T", a != b)
OF_INTEGERS("cmp_ge_T", a >= b)
OF_INTEGERS("cmp_t_T", true)

OF_FLOATS("cmp_f_T", false)
OF_FLOATS("cmp_lt_T", x < y)
OF_FLOATS("cmp_eq_T", x == y)
OF_FLOATS("cmp_le_T", x <= y)
OF_FLOATS("cmp_gt_T", x > y)
OF_FLOATS("cmp_lg_T", islessgreater(x, y))
OF_FLOATS("cmp_ge_T", x >= y)
OF_FLOATS("cmp_o_T", !isnan(x) && !isnan(y))
OF_FLOATS("cmp_u_T", isnan(x) || isnan(y))
OF_FLOATS("cmp_nge_T", !(x >= y))
OF_FLOATS("cmp_nlg_T", !islessgreater(x, y))
OF_FLOATS("cmp_ngt_T", !(x > y))
OF_FLOATS("cmp_nle_T", !(x <= y))
OF_FLOATS("cmp_neq_T", !(x == y))
OF_FLOATS("cmp_nlt_T", !(x < y))
OF_FLOATS("cmp_t_T cmp_tru_T", true)

INTEGER("cmp_class_f16", "", "flag = r16 u16", 0, bits_of(b, class_of((uint64_t)a, width), 1))
INTEGER("cmp_class_f32", "", "flag = r32 u32", 0, bits_of(b, class_of((uint64_t)a, width), 1))
INTEGER("cmp_class_f64", "", "flag = r64 u32", 0, bits_of(b, class_of((uint64_t)a, width), 1))
/* clang-format on */
