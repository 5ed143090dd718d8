#ifndef SIM_COMMAND_H
#define SIM_COMMAND_H

#include <stdbool.h>
#include <stdnoreturn.h>

#include "common/util.h"

struct options {
    const char *gpus; /* NULL: pick from the program */
    int targets;      /* how many are in that list */
    int count;
    bool check, stats;
    double timeout; /* seconds; 0 for none */
    char **program;
};

/* Sets up the environment in which programs see the simulated GPUs. */
void prepare_environment(const struct options *options);

PRINTF_LIKE(2) void set_variable(const char *name, const char *format, ...);

noreturn void execute(char **program);

/* Runs the program as a child, to enforce the time limit and collect findings. */
noreturn void supervise(const struct options *options);

#endif
