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

#endif
