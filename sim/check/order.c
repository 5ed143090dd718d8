#include "check/order.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "report/host_site.h"
#include "report/symbols.h"
#include "wave/observer.h"

/* What the host knew while it wrote a queue's packets up to this index. */
struct submission {
    struct submission *next;
    uint64_t end;
    struct vector_clock clock;
    const struct host_site *site;
};

struct queue_state {
    struct queue_state *next;
    struct queue_view view;
    struct submission *oldest, *newest;
    uint64_t packet_index, submitted_end;

    struct vector_clock awaited; /* through signals, since the last operation began */
    struct ordering last;
    bool packet_has_operation, has_signalled, waits_for_value;
};

struct signal_state {
    uint64_t address; /* first, as the key */
    struct vector_clock clock;
    bool was_changed;
    unsigned looks;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue_state *queues;
static void *signals; /* a tsearch tree */
static struct vector_clock host, started;
static struct dependencies *open_submissions;
static uint64_t last_time;
static atomic_uint running_launches;

static void join(struct vector_clock *clock, const struct vector_clock *other)
{
    for (unsigned i = 0; i < MAX_CHAINS; i++)
        clock->times[i] = MAX(clock->times[i], other->times[i]);
}

static bool covers(const struct vector_clock *clock, const struct vector_clock *other)
{
    for (unsigned i = 0; i < MAX_CHAINS; i++)
        if (clock->times[i] < other->times[i])
            return false;
    return true;
}

static void join_operation(struct vector_clock *clock, const struct ordering *ordering)
{
    join(clock, &ordering->before);
    clock->times[ordering->self.queue] =
        MAX(clock->times[ordering->self.queue], ordering->self.time);
}

static int compare_addresses(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static struct signal_state *find_signal(uint64_t address)
{
    struct signal_state **node = tfind(&address, &signals, compare_addresses);
    return node ? *node : NULL;
}

static struct queue_state **link_to(const void *queue)
{
    struct queue_state **link = &queues;
    while (*link && (*link)->view.queue != queue)
        link = &(*link)->next;
    if (!*link)
        fatal("a queue runs that was never announced");
    return link;
}

/* What a packet comes after if it is submitted now. */
static void join_present(struct vector_clock *clock)
{
    join(clock, &host);
    for (const struct dependencies *open = open_submissions; open; open = open->next) {
        for (unsigned i = 0; i < open->count; i++) {
            const struct signal_state *signal = find_signal(open->signals[i]);
            if (signal)
                join(clock, &signal->clock);
        }
    }
}

/* That of the copy that is being submitted, unless there are several. */
static const struct host_site *present_site(void)
{
    return open_submissions && !open_submissions->next ? open_submissions->site : NULL;
}

/* Comes before each change to that. No doorbell needs watching then, and the runtime rings some out
 * of our sight. */
static void close_submissions(void)
{
    for (struct queue_state *state = queues; state; state = state->next) {
        uint64_t end = *state->view.write_index;
        if (end <= state->submitted_end)
            continue;
        struct submission *submission = must(calloc(1, sizeof *submission));
        submission->end = state->submitted_end = end;
        submission->site = present_site();
        join_present(&submission->clock);
        *(state->oldest ? &state->newest->next : &state->oldest) = submission;
        state->newest = submission;
    }
}

static void drop_submissions_before(struct queue_state *state, uint64_t index)
{
    while (state->oldest && state->oldest->end <= index) {
        struct submission *done = state->oldest;
        state->oldest = done->next;
        free(done);
    }
}

/* All that the present packet comes after, but for the queue's earlier operations. */
static struct vector_clock packet_clock(struct queue_state *state)
{
    struct vector_clock clock = state->awaited;
    drop_submissions_before(state, *state->view.read_index);
    if (state->oldest)
        join(&clock, &state->oldest->clock);
    else
        join_present(&clock);
    return clock;
}

static void host_learns(const struct vector_clock *clock)
{
    if (covers(&host, clock))
        return;
    close_submissions();
    join(&host, clock);
    NOTIFY_OBSERVERS(host_learns, &host);
}

void order_tell_host(const struct ordering *work)
{
    struct vector_clock clock = {{0}};
    join_operation(&clock, work);
    pthread_mutex_lock(&lock);
    host_learns(&clock);
    pthread_mutex_unlock(&lock);
}

/* An operation may extend any chain whose end it comes after. If there is none, it is put after the
 * one that ended longest ago, which can only hide a race. */
static uint32_t choose_chain(uint32_t preferred, const struct vector_clock *before)
{
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < MAX_CHAINS; i++) {
        uint32_t chain = (preferred + i) % MAX_CHAINS;
        if (before->times[chain] == started.times[chain])
            return chain;
        if (started.times[chain] < started.times[oldest])
            oldest = chain;
    }
    return oldest;
}

static const struct ordering *current_operation(struct queue_state *state)
{
    uint64_t index = *state->view.read_index;
    if (state->packet_has_operation && state->packet_index == index)
        return &state->last;

    struct vector_clock before = packet_clock(state);
    /* All streams share the copy queues, so copies that only share a queue are in no order. A
     * signal ends each one. */
    if (!state->view.is_for_copies || !state->has_signalled)
        join_operation(&before, &state->last);
    uint32_t chain = choose_chain(state->last.self.queue, &before);
    before.times[chain] = started.times[chain];
    started.times[chain] = ++last_time;

    state->last = (struct ordering){{chain, last_time}, before, NULL};
    if (state->view.is_for_copies)
        state->last.copied_at = state->oldest ? state->oldest->site : present_site();
    state->awaited = (struct vector_clock){{0}};
    state->packet_index = index;
    state->packet_has_operation = true;
    state->has_signalled = false;
    return &state->last;
}

void order_of_current(const void *queue, struct ordering *ordering)
{
    pthread_mutex_lock(&lock);
    *ordering = *current_operation(*link_to(queue));
    pthread_mutex_unlock(&lock);
}

static void queue_changes(struct queue_state *state, struct signal_state *signal)
{
    struct vector_clock clock = packet_clock(state);
    join_operation(&clock, &state->last);
    if (signal) {
        join(&signal->clock, &clock);
        signal->was_changed = true;
        signal->looks = 0;
    } else if (!state->view.is_for_copies || !state->has_signalled) {
        /* What a copy writes after its signal only raises an interrupt. */
        host_learns(&clock);
    }
    state->has_signalled = true;
}

/* A kernel that changes a signal does so unseen, so it may have been any. */
static void queue_has_awaited(struct queue_state *state, const struct signal_state *signal)
{
    if (signal)
        join(&state->awaited, signal->was_changed ? &signal->clock : &started);
}

static void note_signal(const struct signal_use *use)
{
    pthread_mutex_lock(&lock);
    struct signal_state *signal = find_signal(use->address);
    if (use->queue && use->was_awaited)
        queue_has_awaited(*link_to(use->queue), signal);
    else if (use->queue)
        queue_changes(*link_to(use->queue), signal);
    else if (signal && use->was_awaited)
        host_learns(&signal->clock);
    else if (signal)
        join(&signal->clock, &host);
    pthread_mutex_unlock(&lock);
}

enum kernel_role {
    ORDINARY,
    WRITES_VALUE,
    WAITS_FOR_VALUE,
};

/* HIP carries out hipStreamWriteValue and hipStreamWaitValue with kernels of its own. */
static enum kernel_role role_of(const struct kernel *kernel)
{
    /* Finding a name means reading a code object. */
    static _Thread_local struct known {
        uint64_t entry, serial;
        enum kernel_role role;
    } known_kernels[61];
    struct known *known = &known_kernels[kernel->entry % LENGTH(known_kernels)];
    if (known->entry != kernel->entry || known->serial != kernel->code_serial) {
        char *name = function_name(kernel->entry);
        *known = (struct known){kernel->entry, kernel->code_serial, ORDINARY};
        if (name && after_prefix(name, "__amd_rocclr_streamOpsWrite"))
            known->role = WRITES_VALUE;
        else if (name && after_any_prefix(name, "__amd_rocclr_streamOpsWait "
                                                "__amd_rocclr_batchMemOp"))
            known->role = WAITS_FOR_VALUE;
        free(name);
    }
    return known->role;
}

static void note_launch(const void *queue, const struct kernel *kernel)
{
    enum kernel_role role = role_of(kernel);
    pthread_mutex_lock(&lock);
    struct queue_state *state = *link_to(queue);
    struct ordering launch = *current_operation(state);
    state->waits_for_value = role == WAITS_FOR_VALUE;
    running_launches++;
    pthread_mutex_unlock(&lock);
    /* The host may be polling the value. */
    if (role == WRITES_VALUE)
        order_tell_host(&launch);
}

/* Whatever has begun may have written the value. */
static void note_launch_end(const void *queue, const struct kernel *kernel)
{
    (void)kernel;
    pthread_mutex_lock(&lock);
    struct queue_state *state = *link_to(queue);
    if (state->waits_for_value)
        join(&state->awaited, &started);
    state->waits_for_value = false;
    running_launches--;
    pthread_mutex_unlock(&lock);
}

bool order_has_running_launch(void)
{
    return running_launches;
}

bool order_waits_for_value(const void *queue)
{
    pthread_mutex_lock(&lock);
    bool waits = (*link_to(queue))->waits_for_value;
    pthread_mutex_unlock(&lock);
    return waits;
}

static void note_copy(const struct copy *copy)
{
    struct ordering unused;
    order_of_current(copy->queue, &unused);
}

static void add_queue(const struct queue_view *view)
{
    struct queue_state *state = must(calloc(1, sizeof *state));
    state->view = *view;
    pthread_mutex_lock(&lock);
    state->next = queues;
    queues = state;
    pthread_mutex_unlock(&lock);
}

static void remove_queue(const void *queue)
{
    pthread_mutex_lock(&lock);
    struct queue_state **link = link_to(queue), *state = *link;
    *link = state->next;
    pthread_mutex_unlock(&lock);
    drop_submissions_before(state, UINT64_MAX);
    free(state);
}

void order_add_signal(uint64_t signal)
{
    struct signal_state *state = must(calloc(1, sizeof *state));
    state->address = signal;
    pthread_mutex_lock(&lock);
    struct signal_state **node = must(tsearch(state, &signals, compare_addresses));
    if (*node != state)
        free(state);
    pthread_mutex_unlock(&lock);
}

void order_remove_signal(uint64_t signal)
{
    pthread_mutex_lock(&lock);
    struct signal_state *state = find_signal(signal);
    tdelete(&signal, &signals, compare_addresses);
    pthread_mutex_unlock(&lock);
    free(state);
}

bool order_host_knows_signal(uint64_t signal)
{
    pthread_mutex_lock(&lock);
    const struct signal_state *state = find_signal(signal);
    bool knows = !state || covers(&host, &state->clock);
    pthread_mutex_unlock(&lock);
    return knows;
}

unsigned order_count_look(uint64_t signal)
{
    pthread_mutex_lock(&lock);
    struct signal_state *state = find_signal(signal);
    unsigned looks = state ? ++state->looks : 0;
    pthread_mutex_unlock(&lock);
    return looks;
}

void order_begin_submission(struct dependencies *dependencies)
{
    dependencies->site = host_site_here();
    pthread_mutex_lock(&lock);
    close_submissions();
    dependencies->next = open_submissions;
    open_submissions = dependencies;
    pthread_mutex_unlock(&lock);
}

void order_end_submission(struct dependencies *dependencies)
{
    pthread_mutex_lock(&lock);
    close_submissions();
    for (struct dependencies **link = &open_submissions; *link; link = &(*link)->next) {
        if (*link == dependencies) {
            *link = dependencies->next;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool is_wanted(void)
{
    return checks_for(CHECK_RACES);
}

OBSERVER = {.is_wanted = is_wanted,
            .queue_start = add_queue,
            .queue_end = remove_queue,
            .launch = note_launch,
            .launch_end = note_launch_end,
            .copy = note_copy,
            .signal = note_signal};
