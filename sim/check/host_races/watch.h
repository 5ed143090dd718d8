/* Finds the host's races with kernels and copies, in pinned and managed memory. The GPUs are made
 * to go first, and the host then runs into the claims that they have left. */
#ifndef SIM_HOST_RACES_WATCH_H
#define SIM_HOST_RACES_WATCH_H

#include <stdbool.h>

/* Whether this queue runs a launch that keeps polling what the host can change. */
bool launch_waits(const void *queue);
/* Also true of one that has read any memory as a polling loop would. */
bool launch_may_wait(const void *queue);

/* The host may just have given launches what they were waiting for. */
void forget_polls(void);

#endif
