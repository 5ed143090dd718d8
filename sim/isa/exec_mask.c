/* Vector steps obey EXEC. An instruction that works on other lanes replaces it for a while. */
#include "isa/vector.h"

static STEP(narrow_exec)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_SAVED_EXEC), active_lanes(wave));
    store_lane_mask(wave, SCALAR_PLACE(SLOT_EXEC), scalar_pair(&wave->s[SLOT_MASK]));
    return proceed(wave, step);
}

static STEP(restore_exec)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_EXEC), scalar_pair(&wave->s[SLOT_SAVED_EXEC]));
    return proceed(wave, step);
}

static STEP(keep_first_lane)
{
    store_lane_mask(wave, SCALAR_PLACE(SLOT_MASK), 1);
    return narrow_exec(wave, step);
}

void emit_exec_from_mask(struct emitter *e)
{
    emit(e, narrow_exec);
}

void emit_first_lane_only(struct emitter *e)
{
    emit(e, keep_first_lane);
}

void emit_restore_exec(struct emitter *e)
{
    emit(e, restore_exec);
}
