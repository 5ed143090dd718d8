/* IEEE 754 formats of 16, 32 and 64 bits, taken apart and rounded in integers. */
#ifndef TEST_FLOATS_H
#define TEST_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

/* Numbered as in the MODE register. */
enum rounding {
    NEAREST_EVEN,
    UPWARD,
    DOWNWARD,
    TOWARD_ZERO,
};

static inline unsigned fraction_bits(unsigned width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static inline int exponent_bias(unsigned width)
{
    return width == 16 ? 15 : width == 32 ? 127 : 1023;
}

static inline uint64_t sign_bit(unsigned width)
{
    return UINT64_C(1) << (width - 1);
}

static inline uint64_t smallest_normal(unsigned width)
{
    return UINT64_C(1) << fraction_bits(width);
}

static inline uint64_t quiet_bit(unsigned width)
{
    return smallest_normal(width) / 2;
}

static inline uint64_t infinity_bits(unsigned width)
{
    return sign_bit(width) - smallest_normal(width);
}

static inline uint64_t magnitude_bits(uint64_t bits, unsigned width)
{
    return bits & (sign_bit(width) - 1);
}

static inline int exponent_field(uint64_t bits, unsigned width)
{
    return (int)(magnitude_bits(bits, width) >> fraction_bits(width));
}

static inline bool is_nan_bits(uint64_t bits, unsigned width)
{
    return magnitude_bits(bits, width) > infinity_bits(width);
}

/* A denormal becomes a zero of its sign. */
static inline uint64_t flushed_bits(uint64_t bits, unsigned width)
{
    return exponent_field(bits, width) ? bits : bits & sign_bit(width);
}

/* A signalling NaN stays one. */
double float_value(uint64_t bits, unsigned width);

/* With `is_short`, the number to round is a little further from zero than the value. */
uint64_t float_round(double value, bool is_short, unsigned width, enum rounding rounding);

#endif
