#include "common/verdict.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/run.h"

void (*before_forced_end)(void);

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void announcements_hold(void)
{
    pthread_mutex_lock(&lock);
}

void announcements_release(void)
{
    pthread_mutex_unlock(&lock);
}

static bool write_all(const char *text)
{
    for (ssize_t written; *text; text += written > 0 ? written : 0)
        if ((written = write(STDERR_FILENO, text, strlen(text))) < 0 && errno != EINTR)
            return false;
    return true;
}

/* If descriptor 2 has changed, it may be one of the program's data files. The command prints what
 * could not be printed here. */
struct log_entry *announce_with_fields(enum outcome outcome, const char *text, size_t length)
{
    announcements_hold();
    struct file_identity shown_on = identify_file(STDERR_FILENO);
    if (outcome == HINT || !is_same_file(shown_on, membership.first_stderr) || !write_all(text))
        shown_on = (struct file_identity){0, 0};
    struct log_entry *entry = NULL;
    if (membership.run && (outcome != REMARK || !shown_on.inode))
        entry = run_log(membership.run, outcome, shown_on, text, length);
    announcements_release();
    return entry;
}

/* The program's exit handlers would wait for the GPU, and so would our own _exit. */
void end_program(enum outcome outcome)
{
    announcements_hold();
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    if (before_forced_end)
        before_forced_end();
    if (outcome != GPU_FAULT)
        syscall(SYS_exit_group, exit_status_of(outcome));

    /* Our threads block it, and newer C libraries would then pass over the program's handler. */
    sigset_t only_abort;
    sigemptyset(&only_abort);
    sigaddset(&only_abort, SIGABRT);
    pthread_sigmask(SIG_UNBLOCK, &only_abort, NULL);
    abort();
}
