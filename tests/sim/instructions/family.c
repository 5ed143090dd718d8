/* Runs each family on each instruction set, and writes TAP. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "family.h"
#include "tap.h"

enum {
    MAX_FAMILIES = 64,
    FAILURES_SHOWN = 40,
};

/* Before LLVM 17, gfx940 stands for gfx942. */
static const char *const targets[] = {"gfx803",  "gfx900",  "gfx906",  "gfx908",
                                      "gfx90a",  "gfx940",  "gfx942",  "gfx1010",
                                      "gfx1030", "gfx1100", "gfx1151", "gfx1201"};

static struct family {
    const char *name;
    void (*run_cases)(void);
} families[MAX_FAMILIES];
static size_t family_count;

uint64_t random_state;
static unsigned long cases, failures;

void family_add(const char *name, void (*run_cases)(void))
{
    if (family_count == MAX_FAMILIES)
        abort();
    families[family_count++] = (struct family){name, run_cases};
}

bool expect(bool passed, const char *failure, ...)
{
    cases++;
    if (!passed && failures++ < FAILURES_SHOWN) {
        FORMAT_TEXT(text, failure);
        tap_comment("%s, %u lanes: %s", rig.target, rig.lanes, text);
    }
    return passed;
}

static bool passes(const struct family *family, const char *target, uint64_t seed)
{
    cases = failures = 0;
    random_state = seed;
    for (unsigned lanes = 32; lanes <= 64; lanes *= 2)
        if (rig_select(target, lanes))
            family->run_cases();
    char description[TAP_TEXT_SIZE];
    snprintf(description, sizeof description, "%s on %s: %lu of %lu cases", family->name, target,
             cases - failures, cases);
    if (cases == 0)
        tap_skip(description, "none applies here");
    else
        tap_result(failures == 0, description);
    return failures == 0;
}

int run_families(int argc, char **argv, void (*start_target)(void))
{
    const char *wanted_targets = argc > 1 ? argv[1] : "*";
    const char *wanted_families = argc > 2 ? argv[2] : "*";
    uint64_t seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    bool passed = true;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < LENGTH(targets); i++) {
        if (fnmatch(wanted_targets, targets[i], 0) != 0)
            continue;
        if (!rig_select(targets[i], 32) && !rig_select(targets[i], 64)) {
            tap_skip(targets[i], "this LLVM does not know it");
            continue;
        }
        if (start_target)
            start_target();
        for (size_t j = 0; j < family_count; j++)
            if (fnmatch(wanted_families, families[j].name, 0) == 0)
                passed &= passes(&families[j], targets[i], seed * LENGTH(targets) + i);
    }
    tap_plan();
    return !passed || tap_result_count() == 0;
}
