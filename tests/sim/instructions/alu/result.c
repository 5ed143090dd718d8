#include "result.h"

#include <fenv.h>

enum side {
    INPUT,
    OUTPUT,
};

/* gfx12 has no such bits, and behaves as if both were set, except that it obeys omod. */
static bool has_mode(uint32_t mode, uint32_t bit)
{
    return rig.major >= 12 || mode & bit;
}

static enum rounding rounding_in(uint32_t mode, unsigned width)
{
    return bit_field(mode, width == 32 ? RIG_ROUND_SINGLE_SHIFT : RIG_ROUND_DOUBLE_SHIFT, 2);
}

static bool flushes(const struct operation *operation, uint32_t mode, struct type type,
                    enum side side)
{
    unsigned field = type.width == 32 ? RIG_DENORMAL_SINGLE_SHIFT : RIG_DENORMAL_DOUBLE_SHIFT;
    if (type.kind != 'f' || type.is_pair)
        return false;
    if (has_trait(operation, FLUSHES) && type.width == operation->result.width)
        return true;
    return !bit_field(mode, field + side, 1);
}

static uint64_t flushed_if_due(const struct operation *operation, uint32_t mode, struct type type,
                               enum side side, uint64_t bits)
{
    bool is_exempt = has_trait(operation, GFX8_NEVER_FLUSHES) && rig.major == 8;
    return flushes(operation, mode, type, side) && !is_exempt ? flushed_bits(bits, type.width)
                                                              : bits;
}

static double evaluate(const struct operation *operation, struct lane *lane, enum rounding rounding)
{
    static const int host[] = {[NEAREST_EVEN] = FE_TONEAREST,
                               [UPWARD] = FE_UPWARD,
                               [DOWNWARD] = FE_DOWNWARD,
                               [TOWARD_ZERO] = FE_TOWARDZERO};
    fesetround(host[rounding]);
    volatile double value = operation->definition->real(lane);
    fesetround(FE_TONEAREST);
    return value;
}

/* The host rounds doubles. For a narrower type, the doubles on both sides of the exact result
 * decide, so that nothing is rounded twice. */
static uint64_t rounded_result(const struct operation *operation, struct lane *lane)
{
    unsigned width = operation->result.width;
    if (width == 64 || has_trait(operation, APPROXIMATE))
        return float_round(evaluate(operation, lane, lane->rounding), false, width, NEAREST_EVEN);
    double below = evaluate(operation, lane, DOWNWARD), above = evaluate(operation, lane, UPWARD);
    if (below == above) /* even so, they may be zeros of both signs */
        return float_round(lane->rounding == DOWNWARD ? below : above, false, width,
                           lane->rounding);
    return float_round(fabs(below) < fabs(above) ? below : above, true, width, lane->rounding);
}

static uint64_t with_omod(uint64_t bits, unsigned width, int exponent, enum rounding rounding)
{
    int field = exponent_field(bits, width), highest = 2 * exponent_bias(width);
    uint64_t sign = bits & sign_bit(width);
    if (field == 0 || field > highest)
        return field ? bits : 0;
    if (field + exponent > highest) {
        bool is_infinite = rounding == NEAREST_EVEN || rounding == (sign ? DOWNWARD : UPWARD);
        return sign | (infinity_bits(width) - !is_infinite);
    }
    return field + exponent == 0 ? sign : bits + (uint64_t)exponent * smallest_normal(width);
}

static uint64_t clamped(uint64_t bits, unsigned width, bool nan_becomes_zero)
{
    if (is_nan_bits(bits, width))
        return nan_becomes_zero ? 0 : bits;
    uint64_t one = (uint64_t)exponent_bias(width) * smallest_normal(width);
    return bits & sign_bit(width) ? 0 : MIN(bits, one);
}

static bool is_as_good(const struct operation *operation, uint32_t mode, uint64_t right,
                       uint64_t seen)
{
    unsigned width = operation->result.width;
    uint64_t magnitude = magnitude_bits(right, width);
    if (is_nan_bits(right, width))
        return is_nan_bits(seen, width) && (seen & quiet_bit(width) || !has_mode(mode, RIG_IEEE));
    if (magnitude == 0)
        return has_trait(operation, ANY_ZERO) && magnitude_bits(seen, width) == 0;
    return has_trait(operation, APPROXIMATE) && magnitude < infinity_bits(width) &&
           (seen == right + 1 || seen == right - 1);
}

static uint64_t float_result(const struct form *form, uint32_t mode, struct lane *lane,
                             uint64_t seen)
{
    const struct operation *operation = &form->operation;
    struct type type = operation->result;
    uint64_t bits = flushed_if_due(operation, mode, type, OUTPUT, rounded_result(operation, lane));
    bool obeys_omod =
        rig.major >= 12 || (!(mode & RIG_IEEE) && flushes(operation, mode, type, OUTPUT));
    if (form->output_exponent && obeys_omod)
        bits = with_omod(bits, type.width, form->output_exponent, rounding_in(mode, type.width));
    if (form->clamps)
        bits = clamped(bits, type.width, has_mode(mode, RIG_DX10_CLAMP));
    return is_as_good(operation, mode, bits, seen) ? seen : bits;
}

static uint64_t integer_result(const struct form *form, struct lane *lane)
{
    const struct operation *operation = &form->operation;
    struct type type = operation->result;
    wide exact = operation->definition->integer(lane);
    if (!type.kind)
        return lane->flag = exact;

    wide lowest = type.kind == 'i' ? -power_of_two(type.width - 1) : 0;
    wide inside = MAX(lowest, MIN(exact, lowest + power_of_two(type.width) - 1));
    bool saturates = form->clamps || has_trait(operation, ALWAYS_SATURATES);
    uint64_t bits = (uint64_t)bits_of(saturates ? inside : exact, 0, type.width);
    if (has_trait(operation, FLAG_IF_OVERFLOW))
        lane->flag = inside != exact;
    if (has_trait(operation, FLAG_IF_NONZERO))
        lane->flag = bits != 0;
    return bits;
}

uint64_t lane_result(const struct form *form, uint32_t mode, unsigned index,
                     const uint64_t sources[3], bool *flag, uint64_t seen)
{
    const struct operation *operation = &form->operation;
    struct lane lane = {
        .index = index,
        .width = operation->sources[0].width,
        .is_ieee = has_mode(mode, RIG_IEEE),
        .rounding = has_trait(operation, TRUNCATES) ? TOWARD_ZERO
                    : has_trait(operation, APPROXIMATE)
                        ? NEAREST_EVEN
                        : rounding_in(mode, operation->result.width),
        .flag = *flag,
    };
    for (unsigned i = 0; i < operation->source_count; i++) {
        struct type type = source_type(form, i);
        uint64_t bits = flushed_if_due(operation, mode, type, INPUT, sources[i]);
        lane.integers[i] = type.kind == 'i' ? signed_bits_of(bits, 0, type.width) : bits;
        lane.floats[i] = is_float(type) ? float_value(bits, type.width) : 0;
        lane.is_signed[i] = form->sources[i].negates[0];
    }
    uint64_t bits = is_float(operation->result) ? float_result(form, mode, &lane, seen)
                                                : integer_result(form, &lane);
    *flag = lane.flag;
    return bits;
}
