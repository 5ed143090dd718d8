/* What each family of instructions needs to state its cases. */
#ifndef TEST_FAMILY_H
#define TEST_FAMILY_H

#include <time.h>

#include "../assembler.h"
#include "../random.h"
#include "../rig.h"
#include "common/util.h"

/* Defines a family's cases. They run once for each target and wave size, which the rig has
 * selected, and give one line of TAP for each target. */
#define FAMILY(name)                                                                               \
    static void name##_cases(void);                                                                \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        family_add(#name, name##_cases);                                                           \
    }                                                                                              \
    static void name##_cases(void)

void family_add(const char *name, void (*run_cases)(void));

/* A program's main. Its arguments are [TARGET [FAMILY [SEED]]], where the names are shell patterns.
 * The function may be NULL. */
int run_families(int argc, char **argv, void (*start_target)(void));

/* gfx90a and gfx94x */
static inline bool is_cdna2_or_later(void)
{
    return rig.major == 9 && (rig.minor == 4 || rig.stepping == 0xa);
}

static inline bool is_gfx94x(void)
{
    return rig.major == 9 && rig.minor == 4;
}

static inline uint64_t host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Starts afresh for each family and target, so that one can be run alone. */
extern uint64_t random_state;

/* Noise in every register, all lanes active, and the mode that HIP kernels have. */
void fill_registers(struct rig_registers *registers);

/* Each of these counts as a case, and returns whether it passed. */
PRINTF_LIKE(2) bool expect(bool passed, const char *failure, ...);
/* Runs the snippet from `before`. It must end, with every register as in `after`. */
bool expect_run(const struct snippet *snippet, const struct rig_registers *before,
                const struct rig_registers *after);
/* The simulator must stop it, with a message that holds these words. */
bool expect_stop(const struct snippet *snippet, const struct rig_registers *before,
                 const char *words);

/* Like rig_run, after loading the snippet. */
const char *run_snippet(const struct snippet *snippet, struct rig_registers *registers);
/* Names the first register that differs, with both values. NULL if none does. */
const char *first_difference(const struct rig_registers *expected,
                             const struct rig_registers *actual);

#endif
