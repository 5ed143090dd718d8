/* What the hip-sim command asks of the processes that it runs, and how it tells them. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#define ENV_GPUS "HIP_SIM_GPUS"             /* targets; unset to pick from the program */
#define ENV_COUNT "HIP_SIM_COUNT"           /* GPUs of each target */
#define ENV_CHECK "HIP_SIM_CHECK"           /* set or unset */
#define ENV_STATS "HIP_SIM_STATS"           /* set or unset */
#define ENV_DEADLINE "HIP_SIM_DEADLINE"     /* nanoseconds on CLOCK_MONOTONIC */
#define ENV_SUPERVISOR "HIP_SIM_SUPERVISOR" /* abstract socket that takes an exit status */

#define PRELOAD_LIBRARY "hip-sim-preload.so"
#define CORE_LIBRARY "hip-sim-core.so"

enum {
    MAX_GPUS = 16,
    EXIT_FINDING = 1,
    EXIT_TIMEOUT = 124,
    EXIT_CANNOT_SIMULATE = 125,
};

/* Constant once the core is loaded. */
extern struct settings {
    const char *gpus;
    uint64_t count;
    bool check, stats;
    uint64_t deadline; /* UINT64_MAX for none */
    char supervisor[16];
} settings;

void settings_read(void);

#endif
