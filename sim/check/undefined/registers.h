/* Which bits of a wave's registers are undefined. */
#ifndef SIM_UNDEFINED_REGISTERS_H
#define SIM_UNDEFINED_REGISTERS_H

#include "check/undefined/origin.h"
#include "wave/step.h"

enum {
    SHADOW_ROWS = TEMPORARY_ROWS + VECTOR_REGISTERS + WIDEST_OPERAND,
};

struct register_shadow {
    struct taint scalars[SCALAR_SLOTS];
    uint64_t tainted_lanes[SHADOW_ROWS];
    struct taint rows[SHADOW_ROWS][MAX_LANES]; /* these count only in those lanes */
};

static inline void registers_reset(struct register_shadow *shadow)
{
    memset(shadow, 0, offsetof(struct register_shadow, rows));
}

INLINE size_t row_number(place where)
{
    return (where - offsetof(struct wave, temporary)) / sizeof(row);
}

/* These take a row, a scalar, which is the same in each lane, or a constant. */

INLINE uint64_t tainted_lanes(const struct register_shadow *shadow, place where, unsigned words)
{
    uint64_t lanes = 0;
    for (unsigned word = 0; word < words; word++) {
        if (is_row(where))
            lanes |= shadow->tainted_lanes[row_number(where) + word];
        else if (is_scalar(where) && shadow->scalars[scalar_slot(where) + word].bits)
            lanes = UINT64_MAX;
    }
    return lanes;
}

INLINE struct taint taint_at(const struct register_shadow *shadow, place where, unsigned word,
                             uint64_t lane)
{
    if (is_row(where) && has_lane(shadow->tainted_lanes[row_number(where) + word], lane))
        return shadow->rows[row_number(where) + word][lane];
    return is_scalar(where) ? shadow->scalars[scalar_slot(where) + word] : (struct taint){0};
}

/* That of the first word that has one. */
INLINE struct tag tag_at(const struct register_shadow *shadow, place where, unsigned words,
                         uint64_t lane)
{
    struct taint taint = {0};
    for (unsigned word = 0; word < words && !taint.bits; word++)
        taint = taint_at(shadow, where, word, lane);
    return taint.tag;
}

/* The lane must have been defined first. */
INLINE void set_taint(struct register_shadow *shadow, place where, unsigned word, uint64_t lane,
                      struct taint taint)
{
    if (is_scalar(where)) {
        shadow->scalars[scalar_slot(where) + word] = taint;
    } else if (taint.bits) {
        shadow->tainted_lanes[row_number(where) + word] |= UINT64_C(1) << lane;
        shadow->rows[row_number(where) + word][lane] = taint;
    }
}

INLINE void define_lanes(struct register_shadow *shadow, place where, unsigned words,
                         uint64_t lanes)
{
    for (unsigned word = 0; word < words; word++) {
        if (is_scalar(where))
            shadow->scalars[scalar_slot(where) + word].bits = 0;
        else
            shadow->tainted_lanes[row_number(where) + word] &= ~lanes;
    }
}

/* The undefined bits of one or two scalars. */
INLINE uint64_t mask_taint(const struct register_shadow *shadow, place where, unsigned words)
{
    return join_words(taint_at(shadow, where, 0, 0).bits,
                      words > 1 ? taint_at(shadow, where, 1, 0).bits : 0);
}

/* The lanes of which an undefined value has decided whether they are active. */
INLINE uint64_t unsure_lanes(const struct register_shadow *shadow, const struct wave *wave)
{
    return mask_taint(shadow, SCALAR_PLACE(SLOT_EXEC), wave->lanes / HALF_WAVE);
}

INLINE struct tag unsure_tag(const struct register_shadow *shadow, uint64_t lane)
{
    return shadow->scalars[SLOT_EXEC + lane / HALF_WAVE].tag;
}

/* Such lanes might or might not have written a result, so it is undefined in them. */
void taint_unsure_lanes(struct register_shadow *shadow, const struct wave *wave, place where,
                        unsigned words);

/* Defines all that has come from the origin with this number. */
void forget_origin(struct register_shadow *shadow, uint16_t number);

/* Gives the result of a step that is about to run its taint. The trial is a wave to scribble on. */
void follow_operation(struct register_shadow *shadow, struct wave *wave, const struct step *step,
                      struct wave *trial);

/* The lanes to which a shuffle gives the value of an inactive one. */
uint64_t lanes_reading_inactive(struct wave *wave, const struct step *step, struct wave *trial);

#endif
