/* Spreads workgroups over the host's cores. A thread runs one group at a time, but takes on more
 * while those that it has seem to wait, since blocks may wait for one another. */
#include <sched.h>
#include <stdlib.h>

#include "check/report.h"
#include "check/stats.h"
#include "common/clock.h"
#include "queues/group.h"

enum {
    /* At least as many as the advertised GPU holds, should one thread have to run them all. */
    MAX_RESIDENT_WAVES = 1024,
    /* A loop that does not look like waiting may be waiting all the same. */
    BUSY_ROUNDS_PER_NEW_GROUP = 64,
    THREADS_PER_BATCH = 8192,
};

/* Shorter launches are over before another thread has woken. */
#define TIME_BEFORE_HELP (10 * MICROSECOND)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t help_wanted = PTHREAD_COND_INITIALIZER;
static struct dispatch *wanting_help;
static struct bell helper_left;

/* One thread's share of a dispatch. */
struct share {
    struct worker *worker;
    struct dispatch *dispatch;
    uint64_t next, end; /* claimed groups that have not started */
    struct group *resident;
    unsigned resident_waves;
    uint64_t ask_for_help_at;
};

static void work(struct dispatch *dispatch, uint64_t ask_for_help_at);

static bool has_unclaimed_groups(const struct dispatch *dispatch)
{
    return dispatch->next_group < dispatch->groups;
}

static struct dispatch *join_dispatch(void)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        for (struct dispatch *each = wanting_help; each; each = each->next_wanting_help) {
            if (has_unclaimed_groups(each)) {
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
        work(dispatch, UINT64_MAX);
        dispatch->helpers--;
        bell_ring(&helper_left);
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
    bell_wait(&helper_left, helpers_have_left, dispatch, UINT64_MAX);
}

static void watch_clock(struct share *share)
{
    if (share->ask_for_help_at == UINT64_MAX && machine.deadline == UINT64_MAX)
        return;
    uint64_t now = clock_now();
    if (now >= machine.deadline && share->resident)
        report_timeout(share->resident);
    if (now >= share->ask_for_help_at) {
        share->ask_for_help_at = UINT64_MAX;
        if (has_unclaimed_groups(share->dispatch))
            ask_for_help(share->dispatch);
    }
}

static bool admit_group(struct share *share)
{
    struct dispatch *dispatch = share->dispatch;
    bool new_batch = share->next == share->end;
    if (new_batch) {
        if (!has_unclaimed_groups(dispatch))
            return false;
        uint64_t first = atomic_fetch_add(&dispatch->next_group, dispatch->batch);
        if (first >= dispatch->groups)
            return false;
        share->next = first;
        share->end = MIN(first + dispatch->batch, dispatch->groups);
    }
    struct group *group = group_start(share->worker, dispatch, share->next++);
    group->next = share->resident;
    share->resident = group;
    share->resident_waves += group->wave_count;
    if (new_batch)
        watch_clock(share);
    return true;
}

/* Gives each resident group a turn. Returns whether all of them seem to wait. */
static bool run_residents(struct share *share)
{
    bool all_wait = true;
    for (struct group **link = &share->resident, *group; (group = *link);) {
        enum progress progress = group_run(group, share->dispatch);
        all_wait = all_wait && progress == GROUP_WAITING;
        if (progress == GROUP_FINISHED || share->dispatch->queue->closing) {
            *link = group->next;
            share->resident_waves -= group->wave_count;
            group_end(group);
        } else {
            link = &group->next;
        }
    }
    return all_wait;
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

static void work(struct dispatch *dispatch, uint64_t ask_for_help_at)
{
    struct share share = {
        .worker = this_worker(), .dispatch = dispatch, .ask_for_help_at = ask_for_help_at};
    worker_use_gpu(share.worker, dispatch->kernel.gpu);

    unsigned rounds = 0;
    while (share.resident || (!dispatch->queue->closing && admit_group(&share))) {
        bool all_wait = run_residents(&share);
        if (!share.resident)
            continue;
        watch_clock(&share);
        bool wants_more = all_wait || ++rounds % BUSY_ROUNDS_PER_NEW_GROUP == 0;
        bool admitted =
            wants_more && share.resident_waves < MAX_RESIDENT_WAVES && admit_group(&share);
        if (all_wait && !admitted)
            sched_yield();
    }
    if (dispatch->kernel.stats)
        stats_collect(dispatch->kernel.stats, &share.worker->counters);
}

void scheduler_run(struct dispatch *dispatch)
{
    const uint32_t *size = dispatch->group_size;
    uint64_t even_share = dispatch->groups / (16 * machine.host_cores);
    dispatch->batch = MAX(MIN(even_share, THREADS_PER_BATCH / (size[0] * size[1] * size[2])), 1);

    bool could_use_help = dispatch->groups > 1 && machine.host_cores > 1;
    work(dispatch, could_use_help ? clock_now() + TIME_BEFORE_HELP : UINT64_MAX);
    if (dispatch->wants_help)
        dismiss_helpers(dispatch);
}
