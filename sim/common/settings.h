/* What the hip-sim command asks of the processes that it runs. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/checks.h"

#define PRELOAD_LIBRARY "hip-sim-preload.so"
#define CORE_LIBRARY "hip-sim-core.so"

#define NO_DEADLINE UINT64_MAX

#define GUARD_PAGES 256

enum {
    MAX_GPUS = 16,
    EXIT_FINDING = 1,
    EXIT_USAGE = 2,
    EXIT_SKIPPED = 77,
    EXIT_TIMEOUT = 124,
    EXIT_CANNOT_SIMULATE = 125,
};

struct settings {
    char gpus[1024]; /* a list of targets, or empty to pick one from the program */
    unsigned count;  /* GPUs of each target */
    bool check, stats, keep_going;
    unsigned checks;   /* a bit for each that --check makes */
    bool wants_fields; /* after the text of each report, for --report */
    bool has_seed;
    uint32_t seed;
    uint64_t deadline; /* on CLOCK_MONOTONIC, in nanoseconds */
};

/* Constant once the core is loaded. */
extern struct settings settings;

static inline bool checks_for(enum check check)
{
    return settings.check && settings.checks >> check & 1;
}

/* For --check: makes the runtime give each allocation a buffer of its own, with GUARD_PAGES free on
 * either side. */
void separate_allocations(void);

/* Makes HIP give each stream a queue of its own, since those that share one cannot race. */
void separate_streams(void);

/* Makes the runtime get pinned and managed memory from the driver, so that the simulator has a view
 * of its own and the program's can be closed. */
void separate_views(void);

#endif
