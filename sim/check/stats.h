/* --stats: what each kernel would cost on a GPU. */
#ifndef SIM_STATS_H
#define SIM_STATS_H

#include "isa/access.h"

/* Counts a launch, and returns the totals of its kernel. */
struct kernel_stats *stats_launch(const struct kernel *kernel);

/* Moves a thread's counters into the totals. */
void stats_collect(struct kernel_stats *stats, struct counters *counters);

void stats_print(void);

step_function stats_count_instruction;

/* The step that measures an access, or NULL. */
step_function *stats_step_for(enum space space);

#endif
