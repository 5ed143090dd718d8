#ifndef CLOCK_H
#define CLOCK_H

#include <time.h>

/* In seconds, on a clock that never goes back. */
static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

#endif
