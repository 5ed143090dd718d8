/* Errors that belong to no line of a kernel. */
#ifndef SIM_FATAL_H
#define SIM_FATAL_H

#include <stdnoreturn.h>

#include "common/util.h"

/* Ends the program as one that cannot be simulated. */
PRINTF_LIKE(1) noreturn void fatal(const char *format, ...);

static inline void *must(void *allocation)
{
    if (!allocation)
        fatal("out of memory");
    return allocation;
}

#endif
