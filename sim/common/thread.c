#include "common/thread.h"

#include <dlfcn.h>
#include <fenv.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/fatal.h"
#include "common/util.h"

#define SPIN_TIME (50 * MICROSECOND)
#define SHORTEST_SLEEP (200 * MICROSECOND)
#define LONGEST_SLEEP (50 * MILLISECOND)

struct job {
    void *(*run)(void *);
    void *argument;
};

static void tell_thread_sanitizer(const char *name)
{
    void (*annotate)(const char *file, int line) = dlsym(RTLD_DEFAULT, name);
    if (annotate)
        annotate(__FILE__, __LINE__);
}

/* ThreadSanitizer would see our calls to memcpy but not what orders them, and report races. It sees
 * nothing of a real GPU either. */
static void *run_unseen(void *context)
{
    struct job job = *(struct job *)context;
    tell_thread_sanitizer("AnnotateIgnoreWritesBegin");
    free(context);
    void *result = job.run(job.argument);
    tell_thread_sanitizer("AnnotateIgnoreWritesEnd");
    return result;
}

/* A thread inherits its signal mask and floating-point modes, and the program's must not apply. */
pthread_t thread_start(void *(*run)(void *), void *argument)
{
    sigset_t all, signals;
    fenv_t modes;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &signals);
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);

    pthread_t thread;
    struct job *job = must(malloc(sizeof *job));
    *job = (struct job){run, argument};
    int failure = pthread_create(&thread, NULL, run_unseen, job);
    if (failure)
        fatal("cannot start a thread: %s", strerror(failure));
    pthread_setname_np(thread, "hip-sim");

    fesetenv(&modes);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return thread;
}

void thread_yield(void)
{
    syscall(SYS_sched_yield);
}

void notify_waiters(struct notifier *notifier)
{
    notifier->notices++;
    if (notifier->sleepers)
        syscall(SYS_futex, &notifier->notices, FUTEX_WAKE_PRIVATE, INT_MAX);
}

bool wait_until(struct notifier *notifier, bool (*ready)(const void *), const void *context,
                uint64_t deadline)
{
    if (ready(context))
        return true;
    for (uint64_t start = clock_now(), now = start; now < deadline; now = clock_now()) {
        if (now - start < SPIN_TIME) {
            thread_yield();
        } else {
            uint64_t sleep = MIN(MAX((now - start) / 8, SHORTEST_SLEEP), LONGEST_SLEEP);
            struct timespec timeout = clock_timespec(MIN(sleep, deadline - now));
            notifier->sleepers++;
            unsigned notices = notifier->notices;
            if (!ready(context))
                syscall(SYS_futex, &notifier->notices, FUTEX_WAIT_PRIVATE, notices, &timeout);
            notifier->sleepers--;
        }
        if (ready(context))
            return true;
    }
    return false;
}
