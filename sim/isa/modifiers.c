/* The steps before and after a vector operation. */
#include <fenv.h>

#include "isa/vector.h"

/* clang-format off */
VECTOR(move, u32, u32, none, none, a)
VECTOR(extract_unsigned, u32, u32, none, none, a << given.shifts.a >> given.shifts.b)
VECTOR(extract_signed, i32, u32, none, none, (i32)(a << given.shifts.a) >> given.shifts.b)
VECTOR(insert, u32, u32, u32, u32, (a << given.shift & c) | (b & ~c))
VECTOR(change_sign, u32, u32, u32, u32, (a & b) ^ c)
VECTOR(widen_half, f32, u32, none, none, float_from_half(a >> given.shift))
VECTOR(narrow_to_half, u32, f32, none, none, half_from_float(a))
VECTOR(flush, f32, f32, none, none, flush_denormal(a))
BY_LANE(scale_float, f32, f32, none, none, ldexpf(a, given.exponent))
BY_LANE(scale_double, f64, f64, none, none, ldexp(a, given.exponent))
/* A NaN is clamped to 0. */
VECTOR(clamp_float, f32, f32, none, none, a > 0 ? MIN(a, 1) : 0)
BY_LANE(clamp_double, f64, f64, none, none, a > 0 ? MIN(a, 1) : 0)
BY_LANE(clamp_unsigned_16, u32, u32, none, none, MIN(a, UINT16_MAX))
BY_LANE(clamp_signed_16, i32, i32, none, none, clamp_integer(a, INT16_MIN, INT16_MAX))
/* clang-format on */

static STEP(set_rounding)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(host_modes[step->given.rounding_mode]);
    return proceed(wave, step);
}

static struct step *emit_to(struct emitter *e, step_function *run, place to, place a, place b,
                            place c)
{
    struct step *step = emit(e, run);
    step->dst = to;
    step->src[0] = a;
    step->src[1] = b;
    step->src[2] = c;
    return step;
}

void emit_move(struct emitter *e, place to, place from)
{
    emit_to(e, move, to, from, 0, 0);
}

place emit_extract(struct emitter *e, place from, struct field field, bool is_signed)
{
    if (field.width == 32)
        return from;
    return emit_unary(e, is_signed ? extract_signed : extract_unsigned, from,
                      (union given){.shifts = {32 - field.first - field.width, 32 - field.width}});
}

void emit_insert(struct emitter *e, place to, struct field field, place value, place background)
{
    place mask = constant_rows(e, bit_field(UINT32_MAX, 0, field.width) << field.first);
    emit_to(e, insert, to, value, background, mask)->given.shift = field.first;
}

static place emit_sign(struct emitter *e, place from, const struct operand *operand, char type)
{
    if (!operand->negate && !operand->absolute)
        return from;
    if (type == 'w' || type == 's' || type == 'q' || type == 'l')
        refuse(e, "unknown modifier");

    u32 sign = type == 'x' ? 0x8000 : 0x80000000;
    place high = type == 'd' ? sizeof(row) : 0, to = temporary_rows(e, high ? 2 : 1);
    if (high)
        emit_move(e, to, from);
    emit_to(e, change_sign, to + high, from + high,
            constant_rows(e, operand->absolute ? ~sign : UINT32_MAX),
            constant_rows(e, operand->negate ? sign : 0));
    return to;
}

static bool keeps_denormals(struct emitter *e, char type, bool is_output)
{
    if (type != 'f' && type != 'd' && type != 'h')
        return true;
    unsigned first = type == 'f' ? MODE_DENORMAL_SINGLE : MODE_DENORMAL_DOUBLE;
    bool keeps = bit_field(e->mode, first + is_output, 1);
    if (!keeps && type != 'f')
        refuse(e, "flushing denormal halves or doubles is not simulated");
    return keeps;
}

place emit_input(struct emitter *e, place from, const struct operand *operand, char type,
                 struct field field)
{
    if (!is_16_bit(type) || field.width < 16) {
        from = emit_extract(e, from, field, operand->sign_extend);
        field = WHOLE_REGISTER;
    }
    if (type == 'h')
        from = emit_unary(e, widen_half, from, (union given){.shift = field.first});
    else if (is_16_bit(type))
        from = emit_extract(e, from, (struct field){field.first, 16}, type == 's');

    from = emit_sign(e, from, operand, type);
    return keeps_denormals(e, type, false) ? from : emit_unary(e, flush, from, NOTHING_GIVEN);
}

static int output_scale(struct emitter *e)
{
    int64_t factor = claim_number(e->instruction, "mul", 1);
    return claim_flag(e->instruction, "div") ? -1 : (int)(factor / 2);
}

static step_function *clamp_for(struct emitter *e, char type)
{
    if (!strchr("fhdws", type) || !claim_flag(e->instruction, "clamp"))
        return NULL;
    if (type == 'w' || type == 's')
        return type == 'w' ? clamp_unsigned_16 : clamp_signed_16;
    return type == 'd' ? clamp_double : clamp_float;
}

bool needs_output_steps(struct emitter *e, char type)
{
    bool is_float = type == 'f' || type == 'd';
    return is_16_bit(type) ||
           (is_float && (output_scale(e) || clamp_for(e, type) || !keeps_denormals(e, type, true)));
}

place emit_output(struct emitter *e, place result, char type)
{
    if (strchr("fhd", type) && output_scale(e))
        result = emit_unary(e, type == 'd' ? scale_double : scale_float, result,
                            (union given){.exponent = output_scale(e)});
    if (clamp_for(e, type))
        result = emit_unary(e, clamp_for(e, type), result, NOTHING_GIVEN);
    if (!keeps_denormals(e, type, true))
        result = emit_unary(e, flush, result, NOTHING_GIVEN);
    return type == 'h' ? emit_unary(e, narrow_to_half, result, NOTHING_GIVEN) : result;
}

void emit_rounded(struct emitter *e, const struct step *operation, char type)
{
    unsigned mode = type == 'f'                  ? bit_field(e->mode, MODE_ROUND_SINGLE, 2)
                    : type == 'd' || type == 'h' ? bit_field(e->mode, MODE_ROUND_DOUBLE, 2)
                                                 : 0;
    if (mode && type == 'h')
        refuse(e, "directed rounding of halves is not simulated");
    if (mode)
        emit(e, set_rounding)->given.rounding_mode = mode;
    *emit(e, NULL) = *operation;
    if (mode)
        emit(e, set_rounding);
}
