/* Each instruction is translated once into a few steps. A step does one simple thing to a whole
 * wave, then calls the next. */
#ifndef SIM_STEP_H
#define SIM_STEP_H

#include "wave/access.h"
#include "wave/data_flow.h"
#include "wave/lanes.h"

/* Where an operand is: an offset into the wave, or the address of a constant. No constant lies at
 * an address as low as a wave's size. */
typedef uintptr_t place;

#define SCALAR_PLACE(slot) (offsetof(struct wave, s) + (slot) * sizeof(uint32_t))
#define VECTOR_PLACE(index) (offsetof(struct wave, v) + (index) * sizeof(row))

static inline bool is_scalar(place where)
{
    return where >= SCALAR_PLACE(0) && where < SCALAR_PLACE(SCALAR_SLOTS);
}

/* A vector register or a temporary row. */
static inline bool is_row(place where)
{
    return where >= offsetof(struct wave, temporary) && where < sizeof(struct wave);
}

static inline unsigned scalar_slot(place where)
{
    return (unsigned)((where - SCALAR_PLACE(0)) / sizeof(uint32_t));
}

struct step;

/* Returns the step to jump to, or NULL if the wave has stopped. */
typedef const struct step *step_function(struct wave *wave, const struct step *step);

/* A range of bits in a register. */
struct field {
    unsigned first, width;
};

/* What the translator gives a step beside its operands. Each step function uses one member. */
union given {
    uint64_t offset;  /* added to each address */
    uint64_t address; /* of code */
    uint32_t shift;
    uint32_t bytes;
    int32_t exponent;
    struct field field;
    uint32_t hardware_register; /* hwreg(id, offset, width), as the instruction encodes it */
    uint32_t true_outcomes;     /* a bit for each outcome that makes a scalar comparison true */
    uint32_t inversion;         /* all ones to invert the lane mask that comes out */
    uint32_t winning_nans;      /* an enum winning_nans */
    uint32_t quiet_bit;         /* to set in a NaN, or 0 */
    uint32_t keeps_nans;        /* 1 if the clamp modifier does, or 0 */
    uint32_t signed_sources;    /* a bit for each */
    uint32_t rounding_mode;
    uint32_t index_mask; /* the bits of M0 that index registers */
    struct {
        uint32_t a, b;
    } shifts;
    struct {
        uint32_t offset, lanes;
    } permute;
    struct {
        bool reads_inactive, fills_zero, from_other_row;
    } permlane;
    const struct lane_map *lane_map;
    const struct shown_instruction *shown;
    const struct code_stretch *stretch;
    const char *refusal;
};

#define NOTHING_GIVEN ((union given){0})

struct step {
    step_function *run;
    place dst;
    union {
        place mask_dst;    /* takes a carry or a comparison */
        place second_data; /* of an atomic, such as the value to compare with */
    };
    place src[4];
    union given given;
    union {
        struct access_type access;
        const struct step *_Atomic target; /* of a branch, once it has been taken */
    };
    uint64_t pc;
    struct data_flow flow;
};

#define STEP(name) const struct step *name(struct wave *wave, const struct step *step)

/* A tail call. Where the compiler makes it a real one, the end of the block bounds the depth. */
INLINE STEP(proceed)
{
    return step[1].run(wave, step + 1);
}

INLINE const struct step *stop_wave(struct wave *wave, enum wave_state state,
                                    const struct step *resume)
{
    wave->state = state;
    wave->resume = resume;
    return NULL;
}

/* Lets the group's other waves run. */
static inline const struct step *end_turn(struct wave *wave, const struct step *resume)
{
    enum wave_state state = wave->polls ? WAVE_POLLING : WAVE_READY;
    wave->turn_left = TURN_LENGTH;
    wave->polls = false;
    return stop_wave(wave, state, resume);
}

INLINE uint32_t *words_at(struct wave *wave, place where)
{
    return (uint32_t *)(where < sizeof *wave ? (uintptr_t)wave + where : where);
}

INLINE void store_scalar_pair(struct wave *wave, place where, uint64_t value)
{
    memcpy(words_at(wave, where), &value, sizeof value);
}

INLINE void store_lane_mask(struct wave *wave, place where, uint64_t mask)
{
    if (wave->lanes == HALF_WAVE)
        *words_at(wave, where) = (uint32_t)mask;
    else
        store_scalar_pair(wave, where, mask);
}

#endif
