#include "dpp.h"

#include "values.h"

static const struct {
    const char *name;
    unsigned first_major, last_major, first_argument, variants;
} controls[DPP_CONTROLS] = {
    [QUAD_PERM] = {"quad_perm", 8, 12, 0, 16},
    [ROW_SHL] = {"row_shl", 8, 12, 1, 15},
    [ROW_SHR] = {"row_shr", 8, 12, 1, 15},
    [ROW_ROR] = {"row_ror", 8, 12, 1, 15},
    [ROW_MIRROR] = {"row_mirror", 8, 12, 0, 1},
    [ROW_HALF_MIRROR] = {"row_half_mirror", 8, 12, 0, 1},
    [WAVE_SHL] = {"wave_shl", 8, 9, 1, 1},
    [WAVE_SHR] = {"wave_shr", 8, 9, 1, 1},
    [WAVE_ROL] = {"wave_rol", 8, 9, 1, 1},
    [WAVE_ROR] = {"wave_ror", 8, 9, 1, 1},
    [ROW_BCAST] = {"row_bcast", 8, 9, 0, 2},
    [ROW_NEWBCAST] = {"row_newbcast", 9, 9, 0, 16},
    [ROW_SHARE] = {"row_share", 10, 12, 0, 16},
    [ROW_XMASK] = {"row_xmask", 10, 12, 0, 16},
    [DPP8] = {"dpp8", 10, 12, 0, 16},
};

unsigned dpp_variants(enum dpp_control control)
{
    if (control == ROW_NEWBCAST && rig.minor < 4 && rig.stepping != 0xa)
        return 0;
    bool exists =
        rig.major >= controls[control].first_major && rig.major <= controls[control].last_major;
    return exists ? controls[control].variants : 0;
}

struct dpp dpp_choose(enum dpp_control control, unsigned variant)
{
    struct dpp dpp = {.control = control,
                      .argument = controls[control].first_argument + variant,
                      .row_mask = one_in(2) ? 15 : any_below(16),
                      .bank_mask = one_in(2) ? 15 : any_below(16),
                      .bound_ctrl = one_in(2),
                      .fetches_inactive = rig.major >= 10 && one_in(2)};
    if (control == QUAD_PERM || control == DPP8)
        dpp.argument = any_below(1 << 24);
    if (control == ROW_BCAST)
        dpp.argument = variant ? 31 : 15;
    if (control == DPP8) {
        dpp.row_mask = dpp.bank_mask = 15;
        dpp.bound_ctrl = true;
    }
    return dpp;
}

static unsigned selector(const struct dpp *dpp, unsigned index)
{
    unsigned bits = dpp->control == DPP8 ? 3 : 2;
    return bit_field(dpp->argument, bits * index, bits);
}

void dpp_print(FILE *text, const struct dpp *dpp)
{
    fprintf(text, " %s", controls[dpp->control].name);
    if (dpp->control == QUAD_PERM || dpp->control == DPP8) {
        for (unsigned i = 0; i < (dpp->control == DPP8 ? 8 : 4); i++)
            fprintf(text, "%s%u", i ? "," : ":[", selector(dpp, i));
        fputc(']', text);
    } else if (dpp->control != ROW_MIRROR && dpp->control != ROW_HALF_MIRROR) {
        fprintf(text, ":%u", dpp->argument);
    }
    if (dpp->control != DPP8)
        fprintf(text, " row_mask:%u bank_mask:%u%s", dpp->row_mask, dpp->bank_mask,
                dpp->bound_ctrl ? " bound_ctrl:1" : "");
    if (dpp->fetches_inactive)
        fputs(" fi:1", text);
}

/* Negative if there is none. */
static int lane_read_by(const struct dpp *dpp, int lane)
{
    int n = (int)dpp->argument, row = lane & 0x30, column = lane & 15;
    switch (dpp->control) {
    case QUAD_PERM:
        return (lane & 0x3c) + (int)selector(dpp, lane & 3);
    case DPP8:
        return (lane & 0x38) + (int)selector(dpp, lane & 7);
    case ROW_SHL:
        return column + n < 16 ? lane + n : -1;
    case ROW_SHR:
        return column >= n ? lane - n : -1;
    case ROW_ROR:
        return column >= n ? lane - n : lane + 16 - n;
    case ROW_MIRROR:
        return row + 15 - column;
    case ROW_HALF_MIRROR:
        return (lane & 0x38) + 7 - (lane & 7);
    case WAVE_SHL:
        return lane < 63 ? lane + 1 : -1;
    case WAVE_SHR:
        return lane - 1;
    case WAVE_ROL:
        return lane < 63 ? lane + 1 : 0;
    case WAVE_ROR:
        return lane > 0 ? lane - 1 : 63;
    case ROW_BCAST:
        return (n == 15 ? row : lane & 0x20) - 1;
    case ROW_NEWBCAST:
    case ROW_SHARE:
        return row + n;
    case ROW_XMASK:
        return row + (column ^ n);
    default:
        return lane;
    }
}

int dpp_source(const struct dpp *dpp, int lane, uint64_t exec)
{
    if (dpp->control == NO_DPP)
        return lane;
    if (!(dpp->row_mask >> (lane >> 4) & 1) || !(dpp->bank_mask >> (lane >> 2 & 3) & 1))
        return IS_DISABLED;
    int source = lane_read_by(dpp, lane);
    if (source >= 0 && (exec >> source & 1 || dpp->fetches_inactive))
        return source;
    return dpp->bound_ctrl ? READS_ZERO : IS_DISABLED;
}
