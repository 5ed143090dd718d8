/* Stays beside the program for --check and --timeout. A finding then fails the run even if it is
 * in a grandchild whose exit status a script throws away. */
#include <errno.h>
#include <error.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/command.h"
#include "common/clock.h"
#include "common/settings.h"

/* Time for running kernels to report where they stand before the program is killed. */
#define GRACE SECOND

/* The kernel picks a free abstract name, which leaves nothing to clean up. */
static int open_mailbox(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    int mailbox = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (mailbox < 0 || bind(mailbox, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
        getsockname(mailbox, (struct sockaddr *)&address, &length) != 0)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot open a socket for findings");
    set_variable(ENV_SUPERVISOR, "%s", address.sun_path + 1);
    return mailbox;
}

static sigset_t awaited_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < LENGTH(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

static pid_t start_child(char **program, const sigset_t *awaited)
{
    sigset_t original;
    sigprocmask(SIG_BLOCK, awaited, &original);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot start a process");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &original, NULL);
        execute(program);
    }
    return child;
}

/* Passes signals on until the child ends. Returns false if the limit comes first. */
static bool await_child(pid_t child, const sigset_t *awaited, uint64_t limit, int *status)
{
    for (;;) {
        pid_t ended;
        while ((ended = waitpid(-1, status, WNOHANG)) > 0)
            if (ended == child)
                return true;

        uint64_t now = clock_now();
        if (now >= limit)
            return false;
        struct timespec patience = clock_timespec(MIN(limit - now, 3600 * SECOND));
        siginfo_t info;
        int number = sigtimedwait(awaited, &info, &patience);
        /* What the terminal sends has reached the child already. */
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(child, number);
    }
}

/* As a subreaper we inherit the children of each process that dies, and so reach them all. */
static void kill_descendants(pid_t child)
{
    kill(child, SIGKILL);
    char *word = NULL;
    size_t capacity = 0;
    while (wait(NULL) > 0) {
        FILE *children = fopen("/proc/thread-self/children", "r");
        if (!children)
            break;
        while (getdelim(&word, &capacity, ' ', children) > 1)
            kill((pid_t)strtol(word, NULL, 10), SIGKILL);
        fclose(children);
    }
    free(word);
}

static noreturn void end_like(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));

    sigset_t none;
    sigemptyset(&none);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(WTERMSIG(status));
    exit(128 + WTERMSIG(status));
}

void supervise(const struct options *options)
{
    int mailbox = open_mailbox();
    uint64_t limit = UINT64_MAX;
    if (options->timeout > 0) {
        uint64_t deadline = clock_now() + (uint64_t)(options->timeout * SECOND);
        set_variable(ENV_DEADLINE, "%ju", (uintmax_t)deadline);
        limit = deadline + GRACE;
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }

    sigset_t awaited = awaited_signals();
    pid_t child = start_child(options->program, &awaited);
    int status;
    bool ended = await_child(child, &awaited, limit, &status);

    unsigned char verdict = 0;
    if (read(mailbox, &verdict, 1) != 1)
        verdict = 0;
    if (!ended) {
        kill_descendants(child);
        if (verdict != EXIT_TIMEOUT)
            error(0, 0, "timed out after %g s, with no kernel running", options->timeout);
        exit(EXIT_TIMEOUT);
    }
    bool looks_fine = WIFEXITED(status) && (WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == 77);
    if (verdict == EXIT_TIMEOUT || (verdict && looks_fine))
        exit(verdict);
    end_like(status);
}
