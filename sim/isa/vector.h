/* The vector ALU. An operation's meaning is one expression on one lane's 32-bit or 64-bit values.
 * Scalar sources, 16-bit types, modifiers, SDWA, DPP and packing are steps around it. */
#ifndef SIM_VECTOR_H
#define SIM_VECTOR_H

#include "isa/emit.h"
#include "isa/number.h"

enum {
    SWAPPED = 1 << 0,         /* the first two sources trade places */
    ACCUMULATES = 1 << 1,     /* the destination is also the last source */
    KEEPS_HIGH = 1 << 2,      /* a 16-bit result leaves the high half alone on gfx9 too */
    WRITES_HIGH = 1 << 3,     /* a 16-bit result goes to the high half */
    MIXED_WIDTHS = 1 << 4,    /* op_sel_hi says which sources are halves */
    INVERTED = 1 << 5,        /* a comparison's outcome */
    SIGNS_GIVEN = 1 << 6,     /* neg_lo says which sources are signed */
    READS_HIGH = 1 << 7,      /* a 16-bit source comes from the high half */
    LAST_HAS_HALVES = 1 << 8, /* op_sel applies to the third source, though it has 32 bits */
    CHOOSES = 1 << 9,         /* a minimum, maximum or median */
    NUMBERS_WIN = 1 << 10,    /* in that, over any NaN */
    NANS_WIN = 1 << 11,       /* in that, over any number */
    ALWAYS_NEAREST = 1 << 12, /* no rounding mode applies */
    ROUNDS_FLOAT = 1 << 13,   /* to an integer, in the rounding mode of floats */
    FLUSHES = 1 << 14,        /* the step itself flushes denormals, in any mode */
    RAW_SOURCES = 1 << 15,    /* no mode flushes them */
    QUIETS_HALVES = 1 << 16,  /* in IEEE mode */
    CLAMPS =
        1 << 17, /* clamp needs no other operation: the integer is exact, or saturated already */
};

struct meaning {
    const char *names, *signature;
    step_function *run;
    unsigned flags;
    step_function *saturating; /* for an integer operation with the clamp modifier */
};

/* Each ends with an empty entry. */
extern const struct meaning integer_meanings[], float_meanings[], conversion_meanings[],
    special_meanings[];

/* Takes what follows v_cmp_ or v_cmpx_. */
bool find_comparison(const char *name, struct meaning *meaning);

#define WHOLE_REGISTER ((struct field){0, 32})

static inline struct field half_field(bool high)
{
    return (struct field){high ? 16 : 0, 16};
}

void emit_move(struct emitter *e, place to, place from);
place emit_extract(struct emitter *e, place from, struct field field, bool is_signed);
/* Writes the low bits of a value into a field, and the rest from the background. */
void emit_insert(struct emitter *e, place to, struct field field, place value, place background);

/* These take a type of a signature, and the flags of a meaning. */

/* Makes a source ready for the operation. */
place emit_input(struct emitter *e, place from, const struct operand *operand, char type,
                 unsigned flags, struct field field);
place emit_input_flush(struct emitter *e, place from, char type, unsigned flags);
/* Emits an operation under the rounding mode in force for its type. */
void emit_rounded(struct emitter *e, const struct step *operation, char type, unsigned flags);
/* Whether emit_output has anything to do. */
bool needs_output_steps(struct emitter *e, char type, unsigned flags);
/* Applies the output modifiers and the denormal mode, and narrows a half. */
place emit_output(struct emitter *e, place result, char type, unsigned flags);

/* Takes MODE_IEEE or MODE_DX10_CLAMP. A target without the bits acts as if they were set. */
bool mode_has(const struct emitter *e, uint32_t bit);

/* If the instruction has DPP, shuffles a source and masks lanes until emit_restore_exec. */
bool emit_dpp(struct emitter *e, place *source, char type);
/* These replace EXEC, with SLOT_MASK or with 1, until emit_restore_exec. */
void emit_exec_from_mask(struct emitter *e);
void emit_first_lane_only(struct emitter *e);
void emit_restore_exec(struct emitter *e);
void emit_read_lane_0(struct emitter *e, place to, place from);
/* For registers indexed by M0. */
place emit_indexed_read(struct emitter *e, place base);
void emit_indexed_write(struct emitter *e, place base, place value);

/* A 64-bit value lies in two rows. Where keep is all ones, a lane keeps its old value. */
typedef u32 none;
#define get_none(rows, lane) 0
#define get_u32(rows, lane) (rows)[lane]
#define get_i32(rows, lane) ((i32)(rows)[lane])
#define get_f32(rows, lane) float_from_bits((rows)[lane])
#define get_u64(rows, lane) ((rows)[lane] | (u64)(rows)[(lane) + MAX_LANES] << 32)
#define get_i64(rows, lane) ((i64)get_u64(rows, lane))
#define get_f64(rows, lane) double_from_bits(get_u64(rows, lane))

#define put_none(rows, lane, d, keep) (void)(d), (void)(keep)
#define put_u32(rows, lane, d, keep) ((rows)[lane] = ((u32)(d) & ~(keep)) | ((rows)[lane] & (keep)))
#define put_i32 put_u32
#define put_f32(rows, lane, d, keep) put_u32(rows, lane, float_bits(d), keep)
#define put_u64(rows, lane, d, keep)                                                               \
    put_u32(rows, lane, d, keep), put_u32(rows, (lane) + MAX_LANES, (u64)(d) >> 32, keep)
#define put_i64 put_u64
#define put_f64(rows, lane, d, keep) put_u64(rows, lane, double_bits(d), keep)

/* Apart from the loop that makes them, where GCC would join the flags one by one. */
INLINE u32 join_flags(const u32 *flags)
{
    u32 all = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < HALF_WAVE / 2; i++)
        all |= flags[i] | flags[i + HALF_WAVE / 2];
    return all;
}

#define OPERAND_ROWS                                                                               \
    u32 *d_rows = words_at(wave, step->dst);                                                       \
    const u32 *a_rows = words_at(wave, step->src[0]), *b_rows = words_at(wave, step->src[1]),      \
              *c_rows = words_at(wave, step->src[2]), *mask_in = words_at(wave, step->src[3]);     \
    const union given given = step->given;                                                         \
    (void)d_rows, (void)a_rows, (void)b_rows, (void)c_rows, (void)mask_in, (void)given

#define LANE_VALUES(A, B, C)                                                                       \
    A a = get_##A(a_rows, lane);                                                                   \
    B b = get_##B(b_rows, lane);                                                                   \
    C c = get_##C(c_rows, lane);                                                                   \
    (void)a, (void)b, (void)c

/* Defines d = result with the host's vector instructions, and if has_flag is set a lane mask of the
 * flag. Both may use a, b and c, the lane, its bit of a mask source, and what the step is given. */
#define VECTOR_STEP(name, D, A, B, C, result, has_flag, flag)                                      \
    VECTORISED static STEP(name)                                                                   \
    {                                                                                              \
        OPERAND_ROWS;                                                                              \
        u64 mask_out = 0;                                                                          \
        for (size_t first = 0;; first = HALF_WAVE) {                                               \
            u32 active = wave->s[SLOT_EXEC + first / HALF_WAVE], flags[HALF_WAVE];                 \
            u32 bits = mask_in[first / HALF_WAVE];                                                 \
            FOR_HALF_WAVE (i) {                                                                    \
                size_t lane = first + i;                                                           \
                u32 bit = (bits & lane_bits[i]) != 0;                                              \
                u32 keep = active & lane_bits[i] ? 0 : UINT32_MAX;                                 \
                LANE_VALUES(A, B, C), (void)bit;                                                   \
                D d = (D)(result);                                                                 \
                flags[i] = lane_bits[i] & -(u32)(flag);                                            \
                put_##D(d_rows, lane, d, keep);                                                    \
            }                                                                                      \
            if (has_flag)                                                                          \
                mask_out |= (u64)((join_flags(flags) ^ given.inversion) & active) << first;        \
            if (first || !wave->s[SLOT_EXEC + 1])                                                  \
                break;                                                                             \
        }                                                                                          \
        if (has_flag)                                                                              \
            store_lane_mask(wave, step->mask_dst, mask_out);                                       \
        return proceed(wave, step);                                                                \
    }

#define VECTOR(name, D, A, B, C, result) VECTOR_STEP(name, D, A, B, C, result, false, 0)
#define VECTOR_WITH_FLAG(name, D, A, B, C, result, flag)                                           \
    VECTOR_STEP(name, D, A, B, C, result, true, flag)

/* The same, one lane at a time, for what is rare or would not vectorise. The result may set flag.
 */
#define BY_LANE(name, D, A, B, C, result)                                                          \
    static STEP(name)                                                                              \
    {                                                                                              \
        OPERAND_ROWS;                                                                              \
        u64 mask_out = 0;                                                                          \
        FOR_LANES_IN (active_lanes(wave), lane) {                                                  \
            bool bit = scalar_pair(mask_in) >> lane & 1, flag = false;                             \
            LANE_VALUES(A, B, C), (void)bit;                                                       \
            D d = (D)(result);                                                                     \
            put_##D(d_rows, lane, d, 0U);                                                          \
            mask_out |= (u64)flag << lane;                                                         \
        }                                                                                          \
        if (step->mask_dst)                                                                        \
            store_lane_mask(wave, step->mask_dst, mask_out);                                       \
        return proceed(wave, step);                                                                \
    }

#endif
