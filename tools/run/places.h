/* Where `run` runs samples: on GPUs that the runtime sees, or on ones that hip-sim presents. */
#ifndef PLACES_H
#define PLACES_H

#include "gpus.h"

#define EVERY_DEVICE (-1)

struct place {
    const char *label;
    bool simulated;
    const char *obstacle; /* why nothing can run here, or NULL */
    int device;
    const struct runtime *runtime; /* NULL if hip-sim is to be started */
    const char *target;
};

struct places {
    struct place *items;
    size_t count;
    const char *why_none;
    bool runtime_broken;
};

struct places gpu_places(int device, int seconds);
/* `targets` is a list, "all", or NULL for one target. */
struct places simulated_places(const char *targets, int device, int seconds);

struct words command_at(const struct place *place, const char *program);

#endif
