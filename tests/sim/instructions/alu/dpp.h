/* Data-parallel primitives: the first source comes from another lane. */
#ifndef TEST_DPP_H
#define TEST_DPP_H

#include <stdio.h>

#include "../family.h"

enum dpp_control {
    NO_DPP,
    QUAD_PERM,
    ROW_SHL,
    ROW_SHR,
    ROW_ROR,
    ROW_MIRROR,
    ROW_HALF_MIRROR,
    WAVE_SHL,
    WAVE_SHR,
    WAVE_ROL,
    WAVE_ROR,
    ROW_BCAST,
    ROW_NEWBCAST,
    ROW_SHARE,
    ROW_XMASK,
    DPP8,
    DPP_CONTROLS,
};

struct dpp {
    enum dpp_control control;
    unsigned argument, row_mask, bank_mask;
    bool bound_ctrl, fetches_inactive;
};

/* What dpp_source gives in place of a lane. */
enum {
    READS_ZERO = -1,
    IS_DISABLED = -2,
};

/* How many arguments to try with the control: 0 if the rig's target lacks it. */
unsigned dpp_variants(enum dpp_control control);
/* With random masks and flags. */
struct dpp dpp_choose(enum dpp_control control, unsigned variant);
void dpp_print(FILE *text, const struct dpp *dpp);
int dpp_source(const struct dpp *dpp, int lane, uint64_t exec);

#endif
