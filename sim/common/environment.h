/* How the hip-sim command tells the preloaded library what to do. */
#ifndef SIM_ENVIRONMENT_H
#define SIM_ENVIRONMENT_H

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

#endif
