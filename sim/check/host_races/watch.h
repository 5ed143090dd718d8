/* Finds the host's races with kernels and copies, in pinned and managed memory. The GPUs are made
 * to go first, and the host then runs into the claims that they have left. */
#ifndef SIM_HOST_RACES_WATCH_H
#define SIM_HOST_RACES_WATCH_H

#include <stdbool.h>

/* Whether this queue runs a launch that may be waiting for the host, which so cannot wait for it.
 */
bool launch_may_await_host(const void *queue);

/* The host may just have given launches what they were waiting for. */
void forget_polls(void);

#endif
