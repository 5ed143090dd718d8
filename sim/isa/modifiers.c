/* The steps that pick parts of registers for a vector operation, and change signs. */
#include "isa/vector.h"

/* clang-format off */
VECTOR(move, u32, u32, none, none, a)
VECTOR(extract_unsigned, u32, u32, none, none, a << given.shifts.a >> given.shifts.b)
VECTOR(extract_signed, i32, u32, none, none, (i32)(a << given.shifts.a) >> given.shifts.b)
VECTOR(insert, u32, u32, u32, u32, (a << given.shift & c) | (b & ~c))
VECTOR(change_sign, u32, u32, u32, u32, (a & b) ^ c)
VECTOR(widen_half, f32, u32, none, none, float_from_half(a >> given.shift))
/* clang-format on */

static struct step *emit_to(struct emitter *e, step_function *run, place to, place a, place b,
                            place c)
{
    struct step *step = emit(e, run);
    step->dst = to;
    step->src[0] = a;
    step->src[1] = b;
    step->src[2] = c;
    step->flow = moved_bits(3);
    return step;
}

void emit_move(struct emitter *e, place to, place from)
{
    emit_to(e, move, to, from, 0, 0)->flow.rule = FLOW_COPY;
}

place emit_extract(struct emitter *e, place from, struct field field, bool is_signed)
{
    if (field.width == 32)
        return from;
    place to =
        emit_unary(e, is_signed ? extract_signed : extract_unsigned, from,
                   (union given){.shifts = {32 - field.first - field.width, 32 - field.width}});
    last_step(e)->flow = moved_bits(1);
    return to;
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
    if (!strchr("bfdhx", type))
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

place emit_input(struct emitter *e, place from, const struct operand *operand, char type,
                 unsigned flags, struct field field)
{
    if (!is_16_bit(type) || field.width < 16) {
        from = emit_extract(e, from, field, operand->sign_extend);
        field = WHOLE_REGISTER;
    }
    from = emit_input_flush(e, from, type, flags);
    if (type == 'h') {
        from = emit_unary(e, widen_half, from, (union given){.shift = field.first});
        last_step(e)->flow = moved_bits(1);
    } else if (is_16_bit(type)) {
        from = emit_extract(e, from, (struct field){field.first, 16}, type == 's');
    }
    return emit_sign(e, from, operand, type);
}
