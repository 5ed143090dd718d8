#include "common/verdict.h"

#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/settings.h"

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

static unsigned char status_of(enum outcome outcome)
{
    if (outcome == TIMED_OUT)
        return EXIT_TIMEOUT;
    return outcome == CANNOT_SIMULATE ? EXIT_CANNOT_SIMULATE : EXIT_FINDING;
}

static void tell_supervisor(unsigned char status)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(settings.supervisor);
    memcpy(address.sun_path + 1, settings.supervisor, length);
    if (length)
        sendto(socket(AF_UNIX, SOCK_DGRAM, 0), &status, 1, MSG_DONTWAIT,
               (struct sockaddr *)&address,
               (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length));
}

void announce(enum outcome outcome, const char *text)
{
    announcements_hold();
    fputs(text, stderr);
    if (outcome != REMARK)
        tell_supervisor(status_of(outcome));
    announcements_release();
}

/* The program's exit handlers would wait for the GPU, so they must not run. */
void end_program(enum outcome outcome)
{
    announcements_hold();
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    if (before_forced_end)
        before_forced_end();
    if (outcome == GPU_FAULT)
        abort();
    _exit(status_of(outcome));
}
