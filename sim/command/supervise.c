/* Stays beside the program: passes signals on, keeps the time limit, and waits until no process is
 * left that could still change the verdict. */
#include <errno.h>
#include <error.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/command.h"
#include "common/clock.h"

/* For running kernels to say where they stand, before the program is killed. */
#define TIME_TO_REPORT (5 * SECOND)
/* For processes to clean up after SIGTERM. */
#define TIME_TO_END SECOND
/* A background process that has not asked for a GPU after this long is taken for a daemon. */
#define TIME_TO_OPEN_GPU (5 * SECOND)

static struct ending ending;
static pid_t child; /* 0 once it has ended */
static sigset_t awaited;
static int ending_signal; /* one by which we were told to end, or 0 */

static void start_child(char **program)
{
    /* Job control stops and continues the child without our help. */
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t original;
    sigfillset(&awaited);
    for (size_t i = 0; i < LENGTH(left_alone); i++)
        sigdelset(&awaited, left_alone[i]);
    sigprocmask(SIG_BLOCK, &awaited, &original);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    child = fork();
    if (child < 0)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &original, NULL);
        execute(program);
    }
}

/* Returns whether any process is left. */
static bool reap(void)
{
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if (ended == child) {
            ending.status = status;
            child = 0;
        }
    }
    return ended == 0;
}

static bool asks_to_end(int number)
{
    struct sigaction action;
    sigaction(number, NULL, &action);
    return (number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGQUIT) &&
           action.sa_handler != SIG_IGN;
}

/* Sleeps until a signal or the limit. Returns false if that had passed already. */
static bool sleep_until(uint64_t limit)
{
    uint64_t now = clock_now();
    if (now >= limit)
        return false;
    struct timespec patience = clock_timespec(MIN(limit - now, 3600 * SECOND));
    siginfo_t info;
    int number = sigtimedwait(&awaited, &info, &patience);
    if (number <= 0 || number == SIGCHLD)
        return true;

    if (asks_to_end(number))
        ending_signal = number;
    /* What the terminal sends has reached the child already, but a timer's signal has not. */
    bool is_from_terminal = info.si_code == SI_KERNEL && number != SIGALRM;
    if (child && !is_from_terminal)
        kill(child, number);
    return true;
}

static void await_child(uint64_t deadline)
{
    while (reap() && child && !ending.timed_out)
        ending.timed_out = !sleep_until(deadline);
}

static void await_background(uint64_t deadline)
{
    uint64_t start = clock_now(), last_use = start;
    for (bool has_said = false; reap() && !ending_signal && !ending.timed_out;) {
        uint64_t now = clock_now();
        if (descendant_has_gpu())
            last_use = now;
        bool gives_up = now - last_use > TIME_TO_OPEN_GPU;
        if (gives_up || (!has_said && now - start > SECOND)) {
            char *names = list_descendants();
            error(0, 0,
                  gives_up ? "left running, and not checked from here on: %s"
                           : "the program has ended; waiting for %s",
                  names ? names : "");
            free(names);
            has_said = true;
        }
        if (gives_up || (now >= deadline && last_use != now))
            return;
        ending.timed_out = !sleep_until(MIN(deadline, now + 50 * MILLISECOND)) && now >= deadline;
    }
}

static void await_report_of_kernels(const struct run *run)
{
    uint64_t limit = clock_now() + TIME_TO_REPORT;
    while (run->kernels_running > 0 && reap() && clock_now() < limit) {
        if (run->outcomes[TIMED_OUT])
            limit = MIN(limit, clock_now() + 200 * MILLISECOND); /* for its other threads */
        sleep_until(clock_now() + 10 * MILLISECOND);
    }
}

static void end_descendants(uint64_t patience)
{
    uint64_t limit = clock_now() + patience;
    if (patience)
        signal_descendants(SIGTERM);
    while (reap() && sleep_until(limit))
        continue;
    /* One may have started another meanwhile. One of another user may not die at all. */
    for (limit = clock_now() + TIME_TO_END; reap() && clock_now() < limit;) {
        signal_descendants(SIGKILL);
        sleep_until(clock_now() + 10 * MILLISECOND);
    }
}

static noreturn void end_like(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));

    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(status));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(WTERMSIG(status));
    exit(128 + WTERMSIG(status));
}

void supervise(const struct options *options)
{
    struct run *run = run_create(options->suppressions ? options->suppressions : "");
    if (!run)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot share memory with the program");
    run->settings = options->settings;

    start_child(options->program);
    await_child(options->settings.deadline);
    if (options->settings.check && !ending.timed_out && !ending_signal) {
        await_background(options->settings.deadline);
        /* An interrupted wait has checked too little to pass. */
        if (ending_signal)
            ending.status = W_EXITCODE(0, ending_signal);
    }

    if (ending.timed_out)
        await_report_of_kernels(run);
    if (ending.timed_out || ending_signal)
        end_descendants(ending.timed_out ? 0 : TIME_TO_END);

    ending.was_interrupted = ending_signal;
    int status = conclude(options, run, ending);
    end_like(status ? W_EXITCODE(status, 0) : ending.status);
}
