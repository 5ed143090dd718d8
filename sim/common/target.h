/* GPU targets, as in --offload-arch. */
#ifndef SIM_TARGET_H
#define SIM_TARGET_H

#include <stdbool.h>

#include "common/features.h"

struct target {
    char name[12]; /* without features: "gfx90a" */
    unsigned major, minor, stepping;
    bool xnack, sramecc;
    const struct generation *generation;
};

/* The names of the targets whose code can run, ending in NULL. */
extern const char *const runnable_targets[];

bool target_parse(const char *text, struct target *target);

/* Parses a list split by commas or spaces. Returns its length, or -1 if it is bad or too long. */
int target_parse_list(const char *list, struct target *targets, int capacity);

/* Whether a GPU can load code that was built with this --offload-arch. */
bool target_takes_code(const struct target *gpu, const char *built_for);

bool target_runs(const struct target *target);

static inline bool target_has(const struct target *target, enum feature feature)
{
    return target->generation->features >> feature & 1;
}

#endif
