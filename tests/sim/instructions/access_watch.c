#include "access_watch.h"

#include "wave/observer.h"

static bool is_watching;
static struct shown_access shown[RIG_MAX_LANES];

static bool is_wanted(void)
{
    return is_watching;
}

static void note_access(void *state, struct wave *wave, const struct access *access)
{
    (void)state, (void)wave;
    FOR_LANES_IN(access->lanes, lane)
    shown[lane] = (struct shown_access){shown[lane].times + 1, access->space == SHARED,
                                        access->space == PRIVATE, access->bytes,
                                        access_address(access, lane)};
}

OBSERVER = {
    .is_wanted = is_wanted,
    .access = note_access,
    .spaces = 1 << GLOBAL | 1 << SHARED | 1 << PRIVATE,
};

void watch_accesses(bool on)
{
    is_watching = on;
}

struct shown_access take_shown_access(unsigned lane)
{
    struct shown_access taken = shown[lane];
    shown[lane] = (struct shown_access){0};
    return taken;
}
