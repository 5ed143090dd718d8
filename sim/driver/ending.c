#include "driver/ending.h"

#include <unistd.h>

#include "common/clock.h"
#include "common/verdict.h"
#include "queues/dispatch.h"
#include "wave/observer.h"

/* How long to wait where --timeout does not say. A GPU would drop the work at once, so a program
 * may count on that to end an endless kernel. */
#define PATIENCE (3 * SECOND)
#define PATIENCE_OF_CHECK (60 * SECOND)
#define TIME_TO_REPORT SECOND

static pid_t owner; /* a forked child has the queues' memory, but not their threads */
static atomic_bool has_given_up;

/* After a fault the program's handler for SIGABRT may call exit, and must not wait for the queue
 * that faulted. */
static void finish_once(void)
{
    static atomic_bool has_finished;
    has_given_up = true;
    if (!atomic_exchange(&has_finished, true))
        observe_finish();
}

void ending_prepare(void)
{
    owner = getpid();
    before_forced_end = finish_once;
}

static bool has_drained(const void *unused)
{
    (void)unused;
    return queues_are_idle();
}

static bool drains_by(uint64_t limit)
{
    static struct notifier never_notified;
    return wait_until(&never_notified, has_drained, NULL, limit);
}

void ending_drain(void)
{
    if (owner != getpid() || has_given_up || drains_by(clock_now() + PATIENCE))
        return;
    if (!settings.check && settings.deadline == NO_DEADLINE) {
        has_given_up = true;
        announce(REMARK,
                 "hip-sim: the program has ended, and its unfinished GPU work is dropped\n");
        /* Newer runtimes go on to wait for it themselves. */
        scheduler_drop_work();
        return;
    }

    announce(REMARK, "hip-sim: the program has ended; waiting for its GPU work\n");
    if (drains_by(settings.deadline != NO_DEADLINE ? settings.deadline
                                                   : clock_now() + PATIENCE_OF_CHECK))
        return;
    /* A running kernel now says where it stands, and ends the process. */
    scheduler_give_up();
    if (drains_by(clock_now() + TIME_TO_REPORT))
        return;
    announcements_hold();
    announce(TIMED_OUT, "hip-sim: timed out while a queue was waiting\n");
    end_program(TIMED_OUT);
}

void ending_finish(void)
{
    ending_drain();
    if (owner != getpid())
        return;
    if (!has_given_up)
        observe_exit();
    finish_once();
}
