/* A kernel launch, from its packet to its last workgroup. */
#ifndef SIM_DISPATCH_H
#define SIM_DISPATCH_H

#include <hsa/hsa.h>

#include "queues/queue.h"
#include "queues/shuffle.h"
#include "wave/wave.h"

struct dispatch {
    /* On a cache line of its own, since every thread writes it. */
    _Alignas(64) _Atomic uint64_t next_group;
    uint64_t rest_of_line[7];

    const struct queue *queue;
    struct kernel kernel;
    const struct step *entry;
    uint32_t grid[3], group_size[3], group_counts[3];
    uint64_t groups, batch;

    /* The registers that every wave starts with. */
    uint32_t mode;
    uint32_t user_sgprs[32];
    int group_id_sgpr[3], group_info_sgpr; /* negative if not wanted */
    unsigned thread_id_dimensions;

    struct shuffler shuffler; /* with --seed, for which one thread does all */
    atomic_bool has_failed;   /* under --keep-going; its waves then just stop */
    atomic_uint helpers;
    atomic_bool is_serial; /* helpers claim no more groups */
    bool wants_help;
    struct dispatch *next_wanting_help;
};

void dispatch_run(const struct queue *queue, const hsa_kernel_dispatch_packet_t *packet,
                  uint64_t index);

/* Runs all workgroups, on this thread and, if that takes a while, on the other cores. */
void scheduler_run(struct dispatch *dispatch);

/* Ends the process as if the time had run out, should any kernel be running. */
void scheduler_give_up(void);
/* From now on each launch completes at once, with no more done. */
void scheduler_drop_work(void);

#endif
