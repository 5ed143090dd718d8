#include "queues/queue.h"

#include <errno.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/fatal.h"
#include "common/util.h"
#include "machine/memory.h"
#include "queues/signal.h"
#include "wave/observer.h"

enum {
    MAX_QUEUES = 1024,
    DOORBELL_BYTES = 8,
};

/* A kernel may be waiting for something that the host has yet to do. Each time that this seems so,
 * the host gives the next suspect half as long. Even one that only computes may never end. */
#define MOST_PATIENCE (2 * SECOND)
#define LEAST_PATIENCE (10 * MILLISECOND)
#define PATIENCE_WITH_WORK (30 * SECOND)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *queues[MAX_QUEUES];
static uint32_t ids_used;
static struct notifier settling;

static bool needs_attention(const void *context)
{
    const struct queue *queue = context;
    return queue->closing || queue->type->has_packet(queue);
}

static void *serve(void *context)
{
    struct queue *queue = context;
    while (wait_until(&queue->notifier, needs_attention, queue, UINT64_MAX) && !queue->closing) {
        atomic_store_explicit(&queue->is_running_packet, true, memory_order_relaxed);
        queue->type->run_packet(queue);
        atomic_store_explicit(&queue->is_running_packet, false, memory_order_release);
        queues_may_have_settled();
    }
    return NULL;
}

static bool attach(struct queue *queue, const struct kfd_ioctl_create_queue_args *args)
{
    queue->gpu = machine_find_gpu(args->gpu_id);
    if (!queue->gpu)
        return false;
    queue->read_index = memory_host_pointer(queue->gpu, args->read_pointer_address, 8, true);
    queue->write_index = memory_host_pointer(queue->gpu, args->write_pointer_address, 8, false);
    return queue->read_index && queue->write_index && queue->type->attach(queue, args);
}

static int start(struct queue *queue, struct kfd_ioctl_create_queue_args *args)
{
    uint32_t id = 0;
    while (id < MAX_QUEUES && queues[id])
        id++;
    if (id == MAX_QUEUES)
        return ENOMEM;
    ids_used = MAX(ids_used, id + 1);
    queues[id] = queue;
    NOTIFY_OBSERVERS(queue_start, &(struct queue_view){queue, queue->read_index, queue->write_index,
                                                       queue->type == &sdma_queue});
    queue->thread = thread_start(serve, queue);
    args->queue_id = id;
    /* Queues watch their write index, so a doorbell only needs somewhere to land. Before gfx9
     * the thunk adds the slot's offset itself. */
    args->doorbell_offset =
        DEVICE_OFFSET + (target_has(&queue->gpu->target, WIDE_DOORBELLS) ? id * DOORBELL_BYTES : 0);
    return 0;
}

int queue_create(const struct queue_type *type, struct kfd_ioctl_create_queue_args *args)
{
    struct queue *queue = must(calloc(1, sizeof *queue));
    queue->type = type;
    pthread_mutex_lock(&lock);
    int failure = attach(queue, args) ? start(queue, args) : EINVAL;
    pthread_mutex_unlock(&lock);
    if (failure)
        free(queue);
    return failure;
}

int queue_destroy(uint32_t id)
{
    if (id >= MAX_QUEUES)
        return EINVAL;
    pthread_mutex_lock(&lock);
    struct queue *queue = queues[id];
    queues[id] = NULL;
    pthread_mutex_unlock(&lock);
    if (!queue)
        return EINVAL;

    queue->closing = true;
    notify_waiters(&queue->notifier);
    pthread_join(queue->thread, NULL);
    NOTIFY_OBSERVERS(queue_end, queue);
    free(queue);
    return 0;
}

void queues_wake(void)
{
    pthread_mutex_lock(&lock);
    atomic_thread_fence(memory_order_seq_cst);
    for (uint32_t id = 0; id < ids_used; id++)
        if (queues[id] && queues[id]->notifier.sleepers && needs_attention(queues[id]))
            notify_waiters(&queues[id]->notifier);
    pthread_mutex_unlock(&lock);
}

/* Tries the lock, since a signal handler that calls _exit may have interrupted its holder. */
bool queues_are_idle(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return false;
    bool are_idle = true;
    for (uint32_t id = 0; id < ids_used; id++) {
        if (queues[id] && queues[id]->type->has_packet(queues[id])) {
            are_idle = false;
            notify_waiters(&queues[id]->notifier);
        }
    }
    pthread_mutex_unlock(&lock);
    return are_idle;
}

void queues_may_have_settled(void)
{
    if (settling.sleepers)
        notify_waiters(&settling);
}

struct settlement {
    queue_test *is_excused;
};

static bool has_settled(const struct queue *queue, const struct settlement *settlement,
                        uint64_t changes)
{
    return (!queue->type->has_packet(queue) && !queue->is_running_packet) ||
           queue->blocked_at == changes || *queue->read_index < queue->overdue_until ||
           settlement->is_excused(queue);
}

static bool all_have_settled(const void *settlement)
{
    uint64_t changes = signal_changes();
    bool have_settled = true;
    pthread_mutex_lock(&lock);
    for (uint32_t id = 0; id < ids_used && have_settled; id++)
        have_settled = !queues[id] || has_settled(queues[id], settlement, changes);
    pthread_mutex_unlock(&lock);
    return have_settled && signal_changes() == changes;
}

static bool settle_within(uint64_t time, queue_test *is_excused)
{
    return wait_until(&settling, all_have_settled, &(struct settlement){is_excused},
                      clock_now() + time);
}

void queues_settle(queue_test *waits, queue_test *may_wait)
{
    static _Atomic uint64_t patience = MOST_PATIENCE;
    /* The host may have changed a signal, which wakes nobody. */
    signals_changed();
    queues_wake();
    if (settle_within(patience, waits))
        return;
    if (settle_within(0, may_wait))
        patience = MAX(patience / 2, LEAST_PATIENCE);
    else
        settle_within(PATIENCE_WITH_WORK, may_wait);
    pthread_mutex_lock(&lock);
    for (uint32_t id = 0; id < ids_used; id++)
        if (queues[id] && queues[id]->is_running_packet)
            queues[id]->overdue_until = *queues[id]->read_index + 1;
    pthread_mutex_unlock(&lock);
}

void *queue_host_pointer(const struct queue *queue, uint64_t address, uint64_t size,
                         size_t alignment, const char *what)
{
    void *host = address % alignment ? NULL : memory_host_pointer(queue->gpu, address, size, false);
    if (!host)
        fatal("damaged packet: there is no %s at %#jx", what, (uintmax_t)address);
    return host;
}
