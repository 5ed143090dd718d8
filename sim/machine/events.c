#include "machine/events.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/fatal.h"
#include "common/util.h"
#include "machine/memory.h"

#define EMPTY_MAILBOX UINT64_MAX
#define NO_TIMEOUT UINT32_MAX

/* The runtime asks for this timeout in loops that look at their signals again after any return.
 * On ROCm 6.4 such a loop can miss a wake-up, so it gets a short timeout instead. */
#define LONGEST_TIMEOUT (UINT32_MAX - 1)
#define RECHECK_MILLISECONDS 100

struct event {
    bool exists, auto_reset;
    bool pending;    /* raised while nobody waited */
    unsigned raises; /* lets every thread that waits see a raise */
    unsigned waiters;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct event events[KFD_SIGNAL_EVENT_LIMIT];
static uint32_t ids_used = 1; /* the runtime takes id 0 to mean none */
static _Atomic uint64_t *mailboxes;

static struct event *find(uint32_t id)
{
    return id < ids_used && events[id].exists ? &events[id] : NULL;
}

static int create(struct kfd_ioctl_create_event_args *args)
{
    /* The first call names the buffer that holds the mailboxes. */
    if (args->event_page_offset)
        mailboxes = memory_of_handle(args->event_page_offset, LENGTH(events) * sizeof *mailboxes);
    if (!mailboxes)
        return EINVAL;

    uint32_t id = 1;
    while (id < ids_used && (events[id].exists || events[id].waiters))
        id++;
    if (id == LENGTH(events))
        return ENOSPC;
    ids_used = MAX(ids_used, id + 1);
    events[id] = (struct event){.exists = true, .auto_reset = args->auto_reset};
    mailboxes[id] = EMPTY_MAILBOX;

    args->event_id = args->event_slot_index = args->event_trigger_data = id;
    /* The thunk gives an event a mailbox only if this is not 0. */
    args->event_page_offset = args->event_type == KFD_IOC_EVENT_SIGNAL;
    return 0;
}

int event_create(struct kfd_ioctl_create_event_args *args)
{
    pthread_mutex_lock(&lock);
    int failure = create(args);
    pthread_mutex_unlock(&lock);
    return failure;
}

static void destroy(struct event *event)
{
    event->exists = false;
    pthread_cond_broadcast(&changed);
}

static void set(struct event *event)
{
    event->raises++;
    event->pending = !event->auto_reset || event->waiters == 0;
    if (event->waiters)
        pthread_cond_broadcast(&changed);
}

static void reset(struct event *event)
{
    event->pending = false;
}

static int change(uint32_t id, void (*action)(struct event *))
{
    pthread_mutex_lock(&lock);
    struct event *event = find(id);
    if (event)
        action(event);
    pthread_mutex_unlock(&lock);
    return event ? 0 : EINVAL;
}

int event_destroy(uint32_t id)
{
    return change(id, destroy);
}

int event_raise(uint32_t id)
{
    return change(id, set);
}

int event_reset(uint32_t id)
{
    return change(id, reset);
}

void events_interrupt(void)
{
    pthread_mutex_lock(&lock);
    for (uint32_t id = 1; id < ids_used; id++) {
        if (events[id].exists && mailboxes[id] != EMPTY_MAILBOX) {
            mailboxes[id] = EMPTY_MAILBOX;
            set(&events[id]);
        }
    }
    pthread_mutex_unlock(&lock);
}

struct watch {
    struct event *event;
    unsigned raises_before;
};

static struct watch start_watch(struct event *event)
{
    struct watch watch = {event, event->raises - event->pending};
    event->pending = event->pending && !event->auto_reset;
    event->waiters++;
    return watch;
}

static uint32_t wait_for(const struct watch *watches, const struct kfd_ioctl_wait_events_args *args)
{
    uint32_t timeout = args->timeout == LONGEST_TIMEOUT ? RECHECK_MILLISECONDS : args->timeout;
    struct timespec deadline = clock_timespec(clock_now() + timeout * MILLISECOND);
    for (bool expired = args->timeout == 0;;) {
        uint32_t raised = 0;
        for (uint32_t i = 0; i < args->num_events; i++) {
            if (!watches[i].event->exists)
                return KFD_IOC_WAIT_RESULT_FAIL;
            raised += watches[i].event->raises != watches[i].raises_before;
        }
        if (raised >= (args->wait_for_all ? args->num_events : 1))
            return KFD_IOC_WAIT_RESULT_COMPLETE;
        if (expired)
            return KFD_IOC_WAIT_RESULT_TIMEOUT;

        if (args->timeout == NO_TIMEOUT)
            pthread_cond_wait(&changed, &lock);
        else
            expired = pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) != 0;
    }
}

int events_wait(struct kfd_ioctl_wait_events_args *args)
{
    const struct kfd_event_data *wanted = (struct kfd_event_data *)args->events_ptr;
    struct watch *watches = must(calloc(args->num_events + 1UL, sizeof *watches));
    pthread_mutex_lock(&lock);

    uint32_t count = 0;
    for (; count < args->num_events && find(wanted[count].event_id); count++)
        watches[count] = start_watch(find(wanted[count].event_id));
    args->wait_result =
        count == args->num_events ? wait_for(watches, args) : KFD_IOC_WAIT_RESULT_FAIL;
    while (count > 0)
        watches[--count].event->waiters--;

    pthread_mutex_unlock(&lock);
    free(watches);
    return args->wait_result == KFD_IOC_WAIT_RESULT_FAIL ? EIO : 0;
}
