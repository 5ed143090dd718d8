/* The one way in which the simulator ends a program. */
#ifndef SIM_REPORT_H
#define SIM_REPORT_H

#include <stdnoreturn.h>

#include "common/util.h"

enum outcome {
    GPU_FAULT,       /* real hardware would stop too: aborts, as ROCm does */
    FINDING,         /* of --check */
    CANNOT_SIMULATE, /* unknown instruction, damaged packet, no memory left */
};

enum {
    NO_LANE = -1,
};

struct site {
    const struct wave *wave;
    uint64_t pc;
    int lane;
};

struct group;

/* The site may be NULL. */
PRINTF_LIKE(3)
noreturn void stop(enum outcome outcome, const struct site *site, const char *format, ...);

/* Takes the first of a thread's resident groups. */
noreturn void report_timeout(const struct group *groups);

static inline void *must(void *allocation)
{
    if (!allocation)
        stop(CANNOT_SIMULATE, NULL, "out of memory");
    return allocation;
}

#endif
