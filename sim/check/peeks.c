#include "check/peeks.h"

#include "check/order.h"
#include "common/clock.h"
#include "common/thread.h"
#include "wave/observer.h"

/* In case the host waits in some way that we do not know of. */
#define MOST_PEEKS_DENIED 64
#define LONGEST_HOLD SECOND

static _Atomic uint64_t tickets_given, tickets_released;
static struct notifier changes;

bool peek_may_see_completion(uint64_t signal)
{
    return order_host_knows_signal(signal) || order_count_look(signal) > MOST_PEEKS_DENIED;
}

uint64_t handler_ticket(void)
{
    return ++tickets_given;
}

struct held_handler {
    uint64_t signal, ticket;
};

static bool may_run(const void *context)
{
    const struct held_handler *held = context;
    return held->ticket <= tickets_released || order_host_knows_signal(held->signal);
}

void hold_handler(uint64_t signal, uint64_t ticket)
{
    if (!wait_until(&changes, may_run, &(struct held_handler){signal, ticket},
                    clock_now() + LONGEST_HOLD))
        release_handlers();
}

void release_handlers(void)
{
    uint64_t given = tickets_given, released = tickets_released;
    while (released < given)
        if (atomic_compare_exchange_weak(&tickets_released, &released, given))
            notify_waiters(&changes);
}

static void note_signal(const struct signal_use *use)
{
    if (!use->queue && use->was_awaited)
        notify_waiters(&changes);
}

static bool is_wanted(void)
{
    return checks_for(CHECK_RACES);
}

OBSERVER = {.is_wanted = is_wanted, .signal = note_signal, .finish = release_handlers};
