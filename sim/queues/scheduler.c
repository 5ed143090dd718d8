/* Spreads workgroups over the host's cores. A thread runs one group at a time, but takes on more
 * while those that it has seem to wait, since blocks may wait for one another. */
#include <stdlib.h>

#include "common/clock.h"
#include "common/fatal.h"
#include "common/run.h"
#include "queues/group.h"
#include "report/hang.h"

enum {
    /* At least as many as the advertised GPU holds, should one thread have to run them all. */
    MAX_RESIDENT_WAVES = 1024,
    /* A loop that does not look like waiting may be waiting all the same. */
    BUSY_ROUNDS_PER_NEW_GROUP = 64,
    THREADS_PER_BATCH = 8192,
};

/* A launch has to lose this much by waiting before it counts as serial. */
#define TOLERATED_WAIT (5 * MILLISECOND)

/* Shorter launches are over before another thread has woken. */
#define TIME_BEFORE_HELP (10 * MICROSECOND)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t help_wanted = PTHREAD_COND_INITIALIZER;
static struct dispatch *wanting_help;
static struct notifier helper_left;
static atomic_bool has_given_up, drops_work;

/* One thread's part of a dispatch. */
struct assignment {
    struct worker *worker;
    struct dispatch *dispatch;
    uint64_t next, end; /* claimed groups that have not started */
    uint16_t *order;    /* with --seed: that of the batch, from its end */
    struct group *resident;
    unsigned resident_waves;
    uint64_t ask_for_help_at;
    bool is_helper;
    uint64_t start, waited, waiting_since; /* the last is 0 while groups make progress */
};

static void work(struct dispatch *dispatch, bool is_helper);

static bool has_unclaimed_groups(const struct dispatch *dispatch)
{
    return dispatch->next_group < dispatch->groups;
}

static struct dispatch *join_dispatch(void)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        for (struct dispatch *each = wanting_help; each; each = each->next_wanting_help) {
            if (has_unclaimed_groups(each) && !each->is_serial) {
                each->helpers++;
                pthread_mutex_unlock(&lock);
                return each;
            }
        }
        pthread_cond_wait(&help_wanted, &lock);
    }
}

static void *help(void *unused)
{
    for (;;) {
        struct dispatch *dispatch = join_dispatch();
        work(dispatch, true);
        dispatch->helpers--;
        notify_waiters(&helper_left);
    }
    return unused;
}

static void start_helpers(void)
{
    for (unsigned i = 1; i < machine.host_cores; i++)
        pthread_detach(thread_start(help, NULL));
}

static void ask_for_help(struct dispatch *dispatch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_helpers);

    pthread_mutex_lock(&lock);
    dispatch->wants_help = true;
    dispatch->next_wanting_help = wanting_help;
    wanting_help = dispatch;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&help_wanted);
}

static bool helpers_have_left(const void *dispatch)
{
    return ((const struct dispatch *)dispatch)->helpers == 0;
}

static void dismiss_helpers(struct dispatch *dispatch)
{
    pthread_mutex_lock(&lock);
    struct dispatch **link = &wanting_help;
    while (*link != dispatch)
        link = &(*link)->next_wanting_help;
    *link = dispatch->next_wanting_help;
    pthread_mutex_unlock(&lock);
    wait_until(&helper_left, helpers_have_left, dispatch, UINT64_MAX);
}

void scheduler_drop_work(void)
{
    drops_work = true;
}

static bool is_cancelled(const struct dispatch *dispatch)
{
    return dispatch->queue->closing || drops_work;
}

void scheduler_give_up(void)
{
    has_given_up = true;
}

static void watch_clock(struct assignment *assignment)
{
    if (assignment->ask_for_help_at == UINT64_MAX && settings.deadline == NO_DEADLINE &&
        !has_given_up)
        return;
    uint64_t now = clock_now();
    if ((now >= settings.deadline || has_given_up) && assignment->resident)
        report_timeout(assignment->resident);
    if (now >= assignment->ask_for_help_at) {
        assignment->ask_for_help_at = UINT64_MAX;
        if (has_unclaimed_groups(assignment->dispatch))
            ask_for_help(assignment->dispatch);
    }
}

static bool admit_group(struct assignment *assignment)
{
    struct dispatch *dispatch = assignment->dispatch;
    bool new_batch = assignment->next == assignment->end;
    if (dispatch->has_failed)
        return false;
    if (new_batch) {
        if (!has_unclaimed_groups(dispatch) || (assignment->is_helper && dispatch->is_serial))
            return false;
        uint64_t first = atomic_fetch_add(&dispatch->next_group, dispatch->batch);
        if (first >= dispatch->groups)
            return false;
        assignment->next = first;
        assignment->end = MIN(first + dispatch->batch, dispatch->groups);
        if (settings.has_seed)
            shuffle(&dispatch->shuffler, assignment->order, (unsigned)(assignment->end - first));
    }
    uint64_t index = assignment->next++;
    if (settings.has_seed)
        index = assignment->end - 1 - assignment->order[assignment->end - 1 - index];
    struct group *group = group_start(assignment->worker, dispatch, index);
    group->next = assignment->resident;
    assignment->resident = group;
    assignment->resident_waves += group->wave_count;
    if (new_batch)
        watch_clock(assignment);
    return true;
}

/* Gives each resident group a turn. Returns whether all of them seem to wait. */
static bool run_residents(struct assignment *assignment)
{
    bool all_wait = true;
    for (struct group **link = &assignment->resident, *group; (group = *link);) {
        enum progress progress = group_run(group, assignment->dispatch);
        all_wait = all_wait && progress == GROUP_WAITING;
        if (progress == GROUP_FINISHED || is_cancelled(assignment->dispatch)) {
            *link = group->next;
            assignment->resident_waves -= group->wave_count;
            group_end(group);
        } else {
            link = &group->next;
        }
    }
    return all_wait;
}

/* If each block waits for the one before, threads only take turns, and each turn may cost a time
 * slice of the host's. So where a thread mostly waits, the queue's own thread does all the rest. */
static void account_for_waiting(struct assignment *assignment, bool all_wait)
{
    uint64_t now = clock_now();
    if (assignment->waiting_since)
        assignment->waited += now - assignment->waiting_since;
    assignment->waiting_since = all_wait ? now : 0;
    if (assignment->waited > TOLERATED_WAIT && assignment->waited > (now - assignment->start) / 2)
        assignment->dispatch->is_serial = true;
}

static pthread_key_t worker_key;

static void free_worker(void *worker)
{
    worker_clear(worker);
    free(worker);
}

static void create_worker_key(void)
{
    pthread_key_create(&worker_key, free_worker);
}

static struct worker *this_worker(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_worker_key);
    if (!pthread_getspecific(worker_key))
        pthread_setspecific(worker_key, must(calloc(1, sizeof(struct worker))));
    return pthread_getspecific(worker_key);
}

static void work(struct dispatch *dispatch, bool is_helper)
{
    uint16_t order[MAX_RESIDENT_WAVES];
    bool could_use_help =
        !is_helper && dispatch->groups > 1 && machine.host_cores > 1 && !settings.has_seed;
    uint64_t start = could_use_help || is_helper ? clock_now() : 0;
    struct assignment assignment = {.worker = this_worker(),
                                    .dispatch = dispatch,
                                    .order = order,
                                    .start = start,
                                    .is_helper = is_helper,
                                    .ask_for_help_at =
                                        could_use_help ? start + TIME_BEFORE_HELP : UINT64_MAX};
    worker_use_gpu(assignment.worker, dispatch->kernel.gpu);

    unsigned rounds = 0;
    while (assignment.resident || (!is_cancelled(dispatch) && admit_group(&assignment))) {
        bool all_wait = run_residents(&assignment);
        if (all_wait || assignment.waiting_since)
            account_for_waiting(&assignment, all_wait);
        if (!assignment.resident)
            continue;
        watch_clock(&assignment);
        bool wants_more = all_wait || ++rounds % BUSY_ROUNDS_PER_NEW_GROUP == 0;
        bool admitted = wants_more && assignment.resident_waves < MAX_RESIDENT_WAVES &&
                        admit_group(&assignment);
        if (all_wait && !admitted)
            thread_yield();
    }
}

void scheduler_run(struct dispatch *dispatch)
{
    const uint32_t *size = dispatch->group_size;
    uint64_t small_part = dispatch->groups / (16 * machine.host_cores);
    uint32_t threads = size[0] * size[1] * size[2];
    dispatch->batch = MAX(MIN(small_part, THREADS_PER_BATCH / threads), 1);
    /* Only groups that can all be resident change places, so one that waits for an earlier one
     * never keeps that from starting. */
    if (settings.has_seed) {
        dispatch->shuffler = shuffler_for(settings.seed);
        dispatch->batch = MAX_RESIDENT_WAVES / howmany(threads, dispatch->kernel.lanes);
    }

    /* What XNACK made reachable may have been unmapped since. */
    if (machine.xnack)
        memory_generation++;
    bool is_counted = membership.run && (settings.check || settings.deadline != NO_DEADLINE);
    if (is_counted)
        membership.run->kernels_running++;

    work(dispatch, false);
    if (dispatch->wants_help)
        dismiss_helpers(dispatch);
    if (is_counted)
        membership.run->kernels_running--;
}
