/* Queues wait on one another, so each has a thread of its own. */
#ifndef SIM_QUEUE_H
#define SIM_QUEUE_H

#include <linux/kfd_ioctl.h>

#include "common/thread.h"
#include "machine/machine.h"

struct queue;

struct queue_type {
    /* Finds the ring. Returns false if the arguments make no sense. */
    bool (*attach)(struct queue *queue, const struct kfd_ioctl_create_queue_args *args);
    bool (*has_packet)(const struct queue *queue);
    void (*run_packet)(struct queue *queue);
};

extern const struct queue_type aql_queue, sdma_queue;

struct queue {
    const struct queue_type *type;
    const struct gpu *gpu;
    uint8_t *ring;
    uint64_t ring_address, ring_bytes;
    _Atomic uint64_t *read_index, *write_index;
    uint64_t descriptor_address; /* of an AQL queue's amd_queue_t */
    atomic_bool closing, is_running_packet;
    /* While it waits for a signal: signal_changes() when it last found that it had to. Else 0. */
    _Atomic uint64_t blocked_at;
    uint64_t overdue_until; /* the read index after a packet that queues_settle gave up on */
    struct notifier notifier;
    pthread_t thread;
};

int queue_create(const struct queue_type *type, struct kfd_ioctl_create_queue_args *args);
int queue_destroy(uint32_t id);

/* Wakes each sleeping queue that has work. */
void queues_wake(void);
bool queues_are_idle(void);

typedef bool queue_test(const void *queue);

/* Returns once each queue is idle, waits for a signal, or runs a launch that waits for the host. It
 * gives up soon on one that may be waiting, and in the end on any. */
void queues_settle(queue_test *waits, queue_test *may_wait);
/* Tells it to look again. */
void queues_may_have_settled(void);

/* Translates an address that a packet names, or stops the program. */
void *queue_host_pointer(const struct queue *queue, uint64_t address, uint64_t size,
                         size_t alignment, const char *what);

#endif
