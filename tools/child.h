/*
 * Child processes with a time limit. Each has its own process group, which is killed when the
 * child ends, when its time is up, or when a signal stops this program.
 */
#ifndef CHILD_H
#define CHILD_H

#include "text.h"

#define DEFAULT_TIME_LIMIT 120
#define MAX_TIME_LIMIT 86400
#define MAX_CHILDREN 16

struct ending {
    enum {
        EXITED,
        KILLED,
        TIMED_OUT
    } how;
    int number;   /* the exit status, the signal, or the limit in seconds */
    char *output; /* standard output and standard error together */
};

struct child;

/* At most MAX_CHILDREN may run at once. */
struct child *child_start(char *const *command, int seconds);
/* Calls a function in a copy of this process, which then exits with status 0. */
struct child *child_call(void (*function)(void *), void *argument, int seconds);
struct ending child_wait(struct child *child);

bool exited_with(const struct ending *ending, int status);
/* Such as "was killed by signal 11 (Segmentation fault)". */
char *describe_ending(const struct ending *ending);

#endif
