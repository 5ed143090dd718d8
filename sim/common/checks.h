/* The checks of --check. Each observer in check/ serves one of them. */
#ifndef SIM_CHECKS_H
#define SIM_CHECKS_H

enum check {
    CHECK_BOUNDS,
    CHECK_RACES,
    CHECK_UNDEFINED,
    CHECK_HOST_ACCESS,
    CHECK_API,
    CHECK_BARRIERS,
    CHECK_WAITS,
    CHECK_ATOMICS,
    CHECK_LEAKS,
    CHECKS,
};

/* Right programs leave memory to the exit. */
#define DEFAULT_CHECKS (((1U << CHECKS) - 1) & ~(1U << CHECK_LEAKS))

/* As the user writes it: "host-access". */
const char *check_name(enum check check);

/* The checks that a name stands for, a bit for each, or 0. It may be "all" or "default" too, and
 * in any letter case. */
unsigned checks_named(const char *name);

#endif
