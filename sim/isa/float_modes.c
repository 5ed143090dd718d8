/* What the MODE register and the output modifiers do to a vector operation. */
#include <fenv.h>

#include "isa/vector.h"

INLINE u32 flush_two_halves(u32 halves)
{
    return halves &
           ((halves & 0x7c00 ? 0xffff : 0x8000) | (halves & 0x7c000000 ? 0xffff0000 : 0x80000000));
}

static f64 flush_denormal_double(f64 value)
{
    return fabs(value) < DBL_MIN ? copysign(0, value) : value;
}

/* omod knows no denormals, and makes a zero positive unless it is its own underflow. */
static f64 scaled(f64 value, int exponent, f64 smallest_normal)
{
    if (fabs(value) < smallest_normal)
        return 0;
    return exponent < 0 && fabs(value) < 2 * smallest_normal ? copysign(0, value)
                                                             : ldexp(value, exponent);
}

#define CLAMPED(a) ((a) > 0 ? MIN(a, 1) : given.keeps_nans & ((a) != (a)) ? (a) : 0)

/* clang-format off */
VECTOR(flush_halves, u32, u32, none, none, flush_two_halves(a))
VECTOR(flush_float, f32, f32, none, none, flush_denormal(a))
BY_LANE(flush_double, f64, f64, none, none, flush_denormal_double(a))
BY_LANE(round_half, f32, f32, none, none, round_to_half(a))
VECTOR(narrow_to_half, u32, f32, none, none, half_from_float(a))
BY_LANE(scale_half, f32, f32, none, none, round_to_half(scaled(a, given.exponent, SMALLEST_NORMAL_HALF)))
BY_LANE(scale_float, f32, f32, none, none, scaled(a, given.exponent, FLT_MIN))
BY_LANE(scale_double, f64, f64, none, none, scaled(a, given.exponent, DBL_MIN))
VECTOR(clamp_float, f32, f32, none, none, CLAMPED(a))
BY_LANE(clamp_double, f64, f64, none, none, CLAMPED(a))
BY_LANE(clamp_unsigned_16, u32, u32, none, none, MIN(a, UINT16_MAX))
BY_LANE(clamp_signed_16, i32, i32, none, none, clamp_integer(a, INT16_MIN, INT16_MAX))
/* clang-format on */

bool mode_has(const struct emitter *e, uint32_t bit)
{
    return e->mode & bit || !target_has(e->target, IEEE_AND_CLAMP_MODES);
}

static bool is_float(char type)
{
    return type == 'f' || type == 'd' || type == 'h';
}

static bool mode_flushes(const struct emitter *e, char type, bool is_output)
{
    unsigned first = type == 'f' ? MODE_DENORMAL_SINGLE : MODE_DENORMAL_DOUBLE;
    return !bit_field(e->mode, first + is_output, 1);
}

/* NULL if none is needed. Halves are flushed as bits. */
static step_function *flush_step(const struct emitter *e, char type, unsigned flags, bool is_output)
{
    bool is_subject = is_float(type) || type == (is_output ? 'p' : 'x');
    if (!is_subject || !mode_flushes(e, type, is_output) || (flags & FLUSHES && type == 'f') ||
        (flags & RAW_SOURCES && !is_output) ||
        (flags & CHOOSES && target_has(e->target, MIN_MAX_NEVER_FLUSH)))
        return NULL;
    return type == 'f' ? flush_float : type == 'd' ? flush_double : flush_halves;
}

static place emit_if_any(struct emitter *e, step_function *run, place value, union given given)
{
    return run ? emit_unary(e, run, value, given) : value;
}

place emit_input_flush(struct emitter *e, place from, char type, unsigned flags)
{
    return emit_if_any(e, flush_step(e, type, flags, false), from, NOTHING_GIVEN);
}

static STEP(set_rounding)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(host_modes[step->given.rounding_mode]);
    return proceed(wave, step);
}

/* Returns false if it is the host's usual one, to nearest, and needs no end_rounding. */
static bool begin_rounding(struct emitter *e, char type)
{
    unsigned mode = bit_field(e->mode, type == 'f' ? MODE_ROUND_SINGLE : MODE_ROUND_DOUBLE, 2);
    if (!is_float(type) || !mode)
        return false;
    emit(e, set_rounding)->given.rounding_mode = mode;
    return true;
}

static void end_rounding(struct emitter *e, bool has_begun)
{
    if (has_begun)
        emit(e, set_rounding);
}

void emit_rounded(struct emitter *e, const struct step *operation, char type, unsigned flags)
{
    bool is_directed =
        !(flags & ALWAYS_NEAREST) && begin_rounding(e, (char)(flags & ROUNDS_FLOAT ? 'f' : type));
    *emit(e, NULL) = *operation;
    if (is_directed && type == 'h') {
        /* Rounding twice in one direction is rounding once. */
        struct step *step = emit(e, round_half);
        step->dst = step->src[0] = operation->dst;
    }
    end_rounding(e, is_directed);
}

/* Before gfx12, omod is ignored in IEEE mode and wherever denormals can come out. */
static int output_exponent(struct emitter *e, char type, unsigned flags)
{
    if (!is_float(type))
        return 0;
    int factor = (int)claim_number(e->instruction, "mul", 1);
    int exponent = claim_flag(e->instruction, "div") ? -1 : factor / 2;
    bool is_ignored = e->mode & MODE_IEEE || !(flags & FLUSHES || mode_flushes(e, type, true));
    return is_ignored && target_has(e->target, IEEE_AND_CLAMP_MODES) ? 0 : exponent;
}

static place emit_omod(struct emitter *e, place result, char type, int exponent)
{
    if (type == 'h')
        result = emit_unary(e, round_half, result, NOTHING_GIVEN);
    bool is_directed = begin_rounding(e, type);
    result = emit_unary(e,
                        type == 'h'   ? scale_half
                        : type == 'f' ? scale_float
                                      : scale_double,
                        result, (union given){.exponent = exponent});
    end_rounding(e, is_directed);
    return result;
}

static step_function *clamp_step(struct emitter *e, char type, unsigned flags)
{
    if (!(is_float(type) || flags & CLAMPS) || !claim_flag(e->instruction, "clamp"))
        return NULL;
    if (is_float(type))
        return type == 'd' ? clamp_double : clamp_float;
    return type == 'w' ? clamp_unsigned_16 : type == 's' ? clamp_signed_16 : NULL;
}

bool needs_output_steps(struct emitter *e, char type, unsigned flags)
{
    return is_16_bit(type) || output_exponent(e, type, flags) || clamp_step(e, type, flags) ||
           flush_step(e, type, flags, true);
}

place emit_output(struct emitter *e, place result, char type, unsigned flags)
{
    int exponent = output_exponent(e, type, flags);
    if (exponent)
        result = emit_omod(e, result, type, exponent);
    result = emit_if_any(e, clamp_step(e, type, flags), result,
                         (union given){.keeps_nans = !mode_has(e, MODE_DX10_CLAMP)});
    result = emit_if_any(e, type == 'h' ? narrow_to_half : NULL, result, NOTHING_GIVEN);
    return emit_if_any(e, flush_step(e, type, flags, true), result, NOTHING_GIVEN);
}
