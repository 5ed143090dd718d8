/* Finds mistakes in calls to HIP, and leaks.
 *
 * A program may provoke an error on purpose. So a call that HIP refuses is a finding only if the
 * program never learns of it, or if it is the last thing that the program does before it fails. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/hip/mistake.h"
#include "check/hip/result.h"
#include "report/finding.h"
#include "wave/observer.h"

/* A refusal whose result was thrown away. Its thread may still ask for the last error. */
struct unseen {
    struct unseen *_Atomic next;
    pthread_t thread;
    struct mistake mistake;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct unseen *_Atomic unseen;
static struct mistake last_seen;
static _Atomic pid_t process_of_last_seen; /* 0 once the program has gone on */

static bool is_wanted(void)
{
    return checks_for(CHECK_API) || checks_for(CHECK_LEAKS);
}

static bool is_repeat(const struct unseen *earlier, const struct mistake *mistake)
{
    return pthread_equal(earlier->thread, pthread_self()) &&
           earlier->mistake.site == mistake->site &&
           earlier->mistake.call.error == mistake->call.error;
}

static void keep_unseen(const struct mistake *mistake)
{
    pthread_mutex_lock(&lock);
    struct unseen *_Atomic *link = &unseen;
    while (*link && !is_repeat(*link, mistake))
        link = &(*link)->next;
    if (!*link) {
        struct unseen *added = must(malloc(sizeof *added));
        *added = (struct unseen){NULL, pthread_self(), *mistake};
        *link = added;
    }
    pthread_mutex_unlock(&lock);
}

/* Up to HIP 6 every call overwrites the last error. From HIP 7 only one that fails does. */
static void follow_last_error(const struct hip_call *call)
{
    bool reads = call->action == HIP_READ_ERROR;
    int last_error = reads ? call->error : call->last_error();
    pthread_mutex_lock(&lock);
    for (struct unseen *_Atomic *link = &unseen; *link;) {
        struct unseen *each = *link;
        bool is_lost = each->mistake.call.error != last_error;
        if (!pthread_equal(each->thread, pthread_self()) || (!is_lost && !reads)) {
            link = &each->next;
            continue;
        }
        if (is_lost)
            mistake_report(&each->mistake);
        *link = each->next;
        free(each);
    }
    pthread_mutex_unlock(&lock);
}

static void explain_failure(int status, void *unused)
{
    (void)unused;
    if (status != EXIT_SUCCESS && status != EXIT_SKIPPED && process_of_last_seen == getpid())
        mistake_report(&last_seen);
}

static void watch_exit_status(void)
{
    on_exit(explain_failure, NULL);
}

/* For other refusals a report could say no more than the error does. */
static void keep_seen(const struct mistake *mistake)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (mistake->kind == REFUSED_LAUNCH || mistake->kind == REFUSED_COPY)
        return;
    pthread_once(&once, watch_exit_status);
    pthread_mutex_lock(&lock);
    last_seen = *mistake;
    process_of_last_seen = getpid();
    pthread_mutex_unlock(&lock);
}

static void judge(const struct hip_call *call)
{
    struct mistake mistake;
    if (unseen)
        follow_last_error(call);
    if (process_of_last_seen && call->action != HIP_FREE && call->action != HIP_READ_ERROR)
        process_of_last_seen = 0;
    if (!mistake_find(call, &mistake))
        return;

    if (!call->error)
        mistake_report(&mistake);
    else if (call->has_no_result || result_is_ignored(call->return_address))
        keep_unseen(&mistake);
    else
        keep_seen(&mistake);
}

static void see_call(const struct hip_call *call)
{
    if (checks_for(CHECK_API))
        judge(call);
    if (!call->error)
        ledger_record(call);
}

static void report_leak(const struct ledger_entry *entry)
{
    report_finding(&(struct finding){.check = CHECK_LEAKS,
                                     .host_site = entry->allocated,
                                     .host_role = "allocated",
                                     .cure = "free it after its last use"},
                   "leak: %ju bytes from %s were never freed", (uintmax_t)entry->range.bytes,
                   entry->function);
}

static void settle(void)
{
    pthread_mutex_lock(&lock);
    for (const struct unseen *each = unseen; each; each = each->next)
        mistake_report(&each->mistake);
    pthread_mutex_unlock(&lock);
    ledger_for_each_live(report_leak);
}

OBSERVER = {.is_wanted = is_wanted, .hip_call = see_call, .exit = settle};
