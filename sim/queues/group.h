/* Runs the waves of one workgroup in turn, on one host thread. */
#ifndef SIM_GROUP_H
#define SIM_GROUP_H

#include "queues/dispatch.h"

enum progress {
    GROUP_FINISHED,
    GROUP_BUSY,    /* used up its turn */
    GROUP_WAITING, /* seems to wait for another group, or for the host */
};

struct group *group_start(struct worker *worker, const struct dispatch *dispatch, uint64_t index);
enum progress group_run(struct group *group, struct dispatch *dispatch);
void group_end(struct group *group);

/* Frees the groups and waves that a worker keeps for reuse. */
void worker_clear(struct worker *worker);

#endif
