/* The only way in which the simulator prints anything, or ends a program. */
#ifndef SIM_VERDICT_H
#define SIM_VERDICT_H

#include <stdnoreturn.h>
#include <string.h>

#include "common/settings.h"

enum outcome {
    REMARK,          /* nothing is wrong */
    HINT,            /* shown only if the run fails, or runs no kernel */
    GPU_FAULT,       /* real hardware would stop too: aborts, as ROCm does */
    FINDING,         /* of --check */
    CANNOT_SIMULATE, /* unknown instruction, damaged packet, no memory left */
    TIMED_OUT,
    OUTCOMES,
};

static inline int exit_status_of(enum outcome outcome)
{
    if (outcome == TIMED_OUT)
        return EXIT_TIMEOUT;
    return outcome == FINDING ? EXIT_FINDING : EXIT_CANNOT_SIMULATE;
}

/* Takes whole lines, and the fields of common/run.h. Returns their entry in the log, or NULL. */
struct log_entry *announce_with_fields(enum outcome outcome, const char *text, size_t length);

static inline void announce(enum outcome outcome, const char *text)
{
    announce_with_fields(outcome, text, strlen(text));
}

noreturn void end_program(enum outcome outcome);

/* Runs first in end_program, which skips the program's exit handlers. */
extern void (*before_forced_end)(void);

/* Keeps other threads from announcing. A thread that is about to end the program never releases
 * it, so that the user gets one report and not one from each core. */
void announcements_hold(void);
void announcements_release(void);

#endif
