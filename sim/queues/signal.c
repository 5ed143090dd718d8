#include "queues/signal.h"

#include "common/clock.h"
#include "machine/events.h"

static struct notifier changes;

amd_signal_t *signal_of_handle(const struct queue *queue, hsa_signal_t handle)
{
    if (!handle.handle)
        return NULL;
    return queue_host_pointer(queue, handle.handle, sizeof(amd_signal_t), _Alignof(amd_signal_t),
                              "signal");
}

bool signal_meets(const amd_signal_t *signal, int64_t mask, hsa_signal_condition_t condition,
                  int64_t value)
{
    int64_t current = __atomic_load_n(&signal->value, __ATOMIC_ACQUIRE) & mask;
    switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
        return current == value;
    case HSA_SIGNAL_CONDITION_NE:
        return current != value;
    case HSA_SIGNAL_CONDITION_LT:
        return current < value;
    default:
        return current >= value;
    }
}

void signals_changed(void)
{
    notify_waiters(&changes);
}

uint64_t signal_changes(void)
{
    return changes.notices + UINT64_C(1);
}

void signal_complete(amd_signal_t *signal)
{
    /* Once it is decremented, the signal may be reused at once. */
    uint32_t event = signal->event_mailbox_ptr ? signal->event_id : 0;
    __atomic_fetch_sub(&signal->value, 1, __ATOMIC_SEQ_CST);
    if (event)
        event_raise(event);
    signals_changed();
}

struct queue_wait {
    struct queue *queue;
    bool (*ready)(const void *);
    const void *context;
};

static bool queue_may_go_on(const void *context)
{
    const struct queue_wait *wait = context;
    uint64_t changes_before = signal_changes();
    bool may_go_on = wait->queue->closing || wait->ready(wait->context);
    wait->queue->blocked_at = may_go_on ? 0 : changes_before;
    if (!may_go_on)
        queues_may_have_settled();
    return may_go_on;
}

void signals_await(const struct queue *queue, bool (*ready)(const void *), const void *context)
{
    struct queue_wait wait = {(struct queue *)queue, ready, context};
    wait_until(&changes, queue_may_go_on, &wait, UINT64_MAX);
}

struct host_wait {
    const amd_signal_t *signal;
    hsa_signal_condition_t condition;
    int64_t value;
};

static bool host_may_go_on(const void *context)
{
    const struct host_wait *wait = context;
    return signal_meets(wait->signal, -1, wait->condition, wait->value);
}

uint64_t signal_await_on_host(hsa_signal_t signal, hsa_signal_condition_t condition,
                              hsa_signal_value_t value, uint64_t timeout)
{
    struct host_wait wait = {(const amd_signal_t *)signal.handle, condition, value};
    if (!wait.signal || wait.signal->kind != AMD_SIGNAL_KIND_USER)
        return timeout;

    if (!host_may_go_on(&wait)) {
        queues_wake();
        uint64_t now = clock_now();
        uint64_t deadline = timeout > UINT64_MAX - now ? UINT64_MAX : now + timeout;
        if (!wait_until(&changes, host_may_go_on, &wait, deadline))
            return 0;
    }
    return timeout;
}
