#include "floats.h"

#include <math.h>
#include <string.h>

double float_value(uint64_t bits, unsigned width)
{
    uint64_t fraction = bits % smallest_normal(width);
    int exponent = exponent_field(bits, width);
    double magnitude;
    if (exponent > 2 * exponent_bias(width)) {
        uint64_t widened = infinity_bits(64) | fraction << (52 - fraction_bits(width));
        memcpy(&magnitude, &widened, sizeof magnitude);
    } else {
        magnitude =
            ldexp((double)(exponent ? fraction + smallest_normal(width) : fraction),
                  (exponent ? exponent : 1) - exponent_bias(width) - (int)fraction_bits(width));
    }
    return bits & sign_bit(width) ? -magnitude : magnitude;
}

uint64_t float_round(double value, bool is_short, unsigned width, enum rounding rounding)
{
    uint64_t sign = signbit(value) ? sign_bit(width) : 0, infinity = infinity_bits(width);
    if (!isfinite(value))
        return sign | infinity | (isnan(value) ? quiet_bit(width) : 0);

    int lowest = 1 - exponent_bias(width);
    int exponent = value != 0 && ilogb(value) > lowest ? ilogb(value) : lowest;
    double units = ldexp(fabs(value), (int)fraction_bits(width) - exponent);
    uint64_t whole = (uint64_t)units;
    double rest = units - (double)whole;

    bool is_outward = rounding == (sign ? DOWNWARD : UPWARD);
    bool rounds_up = rounding == NEAREST_EVEN
                         ? rest > 0.5 || (rest == 0.5 && (is_short || whole % 2))
                         : is_outward && (rest > 0 || is_short);
    uint64_t bits = (uint64_t)(exponent - lowest) * smallest_normal(width) + whole + rounds_up;
    if (bits >= infinity)
        bits = rounding == NEAREST_EVEN || is_outward ? infinity : infinity - 1;
    return sign | bits;
}
