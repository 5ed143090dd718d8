/* What an instruction does to a wave's registers. */
#ifndef TEST_PREDICT_H
#define TEST_PREDICT_H

#include "form.h"

struct prediction {
    uint32_t literal;
    struct rig_registers before;
    struct rig_registers actual; /* only chooses among NaNs, and among approximations */
    struct rig_registers expected;
    char first_miss[96]; /* the sources of a lane that came out wrong, or "" */
};

/* Changes in `expected` what the form changes. */
void predict(const struct form *form, struct prediction *prediction);

/* Sets an operand of one or two registers, unless it is a constant. */
void write_operand(struct rig_registers *registers, const struct operand *operand, unsigned count,
                   unsigned lane, uint64_t value);

#endif
