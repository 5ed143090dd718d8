#include "values.h"

#include <float.h>

static uint64_t any_bits(void)
{
    return random_next(&random_state);
}

static uint64_t any_integer(unsigned width, uint64_t neighbour)
{
    switch (any_below(8)) {
    case 0:
        return neighbour + any_below(3) - 1;
    case 1:
        return any_below(3) - UINT64_C(1);
    case 2:
        return sign_bit(width) - any_below(2);
    case 3:
        return ((UINT64_C(1) << any_below(width)) - any_below(2)) ^ (one_in(2) ? UINT64_MAX : 0);
    case 4: /* a shift or an exponent */
        return any_bits() >> (52 + any_below(10)) ^ (one_in(2) ? UINT64_MAX : 0);
    case 5: /* byte selectors, or a bit field */
        return any_bits() & (one_in(2) ? 0x0f0f0f0f0f0f0f0f : 0x7f007f);
    default:
        return any_bits();
    }
}

static uint64_t special_float(unsigned width)
{
    const uint64_t patterns[] = {0,
                                 1,
                                 smallest_normal(width) - 1,
                                 smallest_normal(width),
                                 any_bits() % smallest_normal(width),
                                 infinity_bits(width) - 1,
                                 infinity_bits(width),
                                 infinity_bits(width) + 1,
                                 infinity_bits(width) + quiet_bit(width)};
    return one_in(8) ? 0 : ANY_OF(patterns);
}

/* Where a rounding has a tie, or a narrower type ends. */
static uint64_t landmark(unsigned width)
{
    static const double landmarks[] = {
        0.25,   0.5,    0.75,   1,      1.5,    2,      2.5,      3.5,      254.5,    255.5,
        256,    32767,  32768,  65504,  65520,  65535,  65536,    0x1p-14,  0x1p-24,  0x1p-25,
        0x1p23, 0x1p24, 0x1p31, 0x1p32, 0x1p52, 0x1p53, 0x1p-126, 0x1p-149, 0x1p-150, FLT_MAX,
    };
    uint64_t bits = float_round(ANY_OF(landmarks), false, width, TOWARD_ZERO);
    return one_in(2) ? bits : bits + any_below(3) - 1;
}

/* Few bits of fraction make ties likely. */
static uint64_t with_exponent(int exponent, unsigned width)
{
    uint64_t fraction = any_bits();
    for (unsigned thinnings = any_below(2) * 3; thinnings > 0; thinnings--)
        fraction &= any_bits();
    return (uint64_t)exponent << fraction_bits(width) | fraction % smallest_normal(width);
}

/* Near the exponents, and the differences of exponents, at which the parts of a division and of a
 * sine change their behaviour. */
static int critical_exponent(unsigned width, uint64_t neighbour)
{
    static const int of_floats[] = {24, 96, 127, 150, 253},
                     of_doubles[] = {53, 768, 1023, 1075, 1077, 1968, 2045};
    int exponent = (width == 64 ? ANY_OF(of_doubles) : ANY_OF(of_floats)) + (int)any_below(3) - 1;
    return one_in(3) ? exponent
                     : exponent_field(neighbour, width) + (one_in(2) ? exponent : -exponent);
}

static uint64_t any_magnitude(unsigned width, uint64_t neighbour)
{
    switch (any_below(10)) {
    case 0:
        return neighbour + (one_in(2) ? 0 : any_below(3) - UINT64_C(1));
    case 1:
    case 2:
    case 3:
        return special_float(width);
    case 4:
    case 5:
        return landmark(width);
    case 6:
        return with_exponent(critical_exponent(width, neighbour), width);
    case 7:
        return any_bits();
    default:
        return with_exponent(exponent_bias(width) - 12 + (int)any_below(25), width);
    }
}

uint64_t any_value(struct type type, uint64_t neighbour)
{
    if (!is_float(type))
        return (uint64_t)bits_of(any_integer(type.width, neighbour), 0, type.width);
    return magnitude_bits(any_magnitude(type.width, neighbour), type.width) |
           (one_in(2) ? sign_bit(type.width) : 0);
}
