#include "child.h"

#include <assert.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "clock.h"

/* A child that prints without end gets write errors, rather than all of memory. */
#define MAX_OUTPUT (1 << 20)
#define GRACE_SECONDS 2
#define CANNOT_EXECUTE 127

struct child {
    volatile pid_t pid; /* 0 in a free slot */
    int output;
    int seconds;
    double deadline;
};

static struct child children[MAX_CHILDREN];
static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

/* Leaves the child unreaped, so that its group's number cannot pass to another process. */
static bool ends_by(pid_t pid, double deadline, siginfo_t *end)
{
    for (;;) {
        end->si_pid = 0;
        waitid(P_PID, pid, end, WEXITED | WNOHANG | WNOWAIT);
        if (end->si_pid != 0 || now() >= deadline)
            return end->si_pid != 0;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
}

/* SIGTERM lets hip-sim clean up. No wait is endless: a process stuck in a driver cannot die. */
static void stop(struct child *child)
{
    siginfo_t end;
    pid_t pid = child->pid;
    kill(-pid, SIGTERM);
    ends_by(pid, now() + GRACE_SECONDS, &end);
    kill(-pid, SIGKILL);
    ends_by(pid, now() + GRACE_SECONDS, &end);
    child->pid = 0;
    waitpid(pid, NULL, WNOHANG);
}

static void stop_all(void)
{
    for (size_t i = 0; i < MAX_CHILDREN; i++)
        if (children[i].pid != 0)
            stop(&children[i]);
}

static void stop_all_and_die(int signal_number)
{
    stop_all();
    raise(signal_number);
}

static void watch_for_own_end(void)
{
    static bool watching;
    if (watching)
        return;
    watching = true;
    atexit(stop_all);
    /* If this were inherited as ignored, no child's status could be read. */
    signal(SIGCHLD, SIG_DFL);

    struct sigaction action = {.sa_handler = stop_all_and_die, .sa_flags = SA_RESETHAND}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < LENGTH(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, &before);
        bool under_nohup = fatal_signals[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (under_nohup)
            signal(SIGHUP, SIG_IGN);
    }
}

static int create_output(void)
{
    int output = memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (output < 0 || ftruncate(output, MAX_OUTPUT) != 0 ||
        fcntl(output, F_ADD_SEALS, F_SEAL_GROW) != 0)
        err(STATUS_FAILED, "cannot make a file for a child's output");
    return output;
}

static char *take_output(int output)
{
    size_t size = (size_t)lseek(output, 0, SEEK_CUR);
    char *text = grow(NULL, size, 1);
    if (pread(output, text, size, 0) != (ssize_t)size)
        err(STATUS_FAILED, "cannot read a child's output");
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\0')
            text[i] = ' ';
    text[size] = '\0';
    close(output);
    return text;
}

static void become_child(int output)
{
    memset(children, 0, sizeof(children));
    setpgid(0, 0);
    /* For SIGKILL, which leaves the parent no chance to stop us. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    /* Outside the terminal's foreground group, a read from it would stop the child. */
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

struct child *child_call(void (*function)(void *), void *argument, int seconds)
{
    struct child *child = children;
    while (child->pid != 0) {
        child++;
        assert(child < children + MAX_CHILDREN);
    }
    *child = (struct child){0, create_output(), seconds, now() + seconds};
    watch_for_own_end();
    fflush(stdout);

    /* A signal must not arrive between the fork and our note of the child. */
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    pid_t pid = fork();
    if (pid == 0) {
        become_child(child->output);
    } else if (pid > 0) {
        setpgid(pid, pid);
        child->pid = pid;
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);

    if (pid < 0)
        err(STATUS_FAILED, "cannot start a child process");
    if (pid == 0) {
        function(argument);
        _exit(0);
    }
    return child;
}

static void execute(void *argument)
{
    char **command = argument;
    execvp(command[0], command);
    warn("cannot run %s", command[0]);
    _exit(CANNOT_EXECUTE);
}

struct child *child_start(char *const *command, int seconds)
{
    return child_call(execute, (void *)command, seconds);
}

struct ending child_wait(struct child *child)
{
    siginfo_t end;
    struct ending ending = {TIMED_OUT, child->seconds, NULL};
    if (ends_by(child->pid, child->deadline, &end)) {
        ending.how = end.si_code == CLD_EXITED ? EXITED : KILLED;
        ending.number = end.si_status;
    }
    stop(child);
    ending.output = take_output(child->output);
    return ending;
}

bool exited_with(const struct ending *ending, int status)
{
    return ending->how == EXITED && ending->number == status;
}

char *describe_ending(const struct ending *ending)
{
    if (ending->how == TIMED_OUT)
        return format("timed out after %d s", ending->number);
    if (ending->how == KILLED)
        return format("was killed by signal %d (%s)", ending->number, strsignal(ending->number));
    return format("exited with status %d", ending->number);
}
