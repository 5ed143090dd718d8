#include "common/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUEUES_FOR_STREAMS = 32,
};

struct settings settings = {.count = 1, .checks = DEFAULT_CHECKS, .deadline = NO_DEADLINE};

/* setenv is not safe beside other threads, and seldom needed. */
static void insist_on(const char *name, int number)
{
    char wanted[16];
    snprintf(wanted, sizeof wanted, "%d", number);
    const char *value = getenv(name);
    if (!value || strcmp(value, wanted) != 0)
        setenv(name, wanted, true);
}

void separate_allocations(void)
{
    insist_on("HSA_DISABLE_FRAGMENT_ALLOCATOR", 1);
    insist_on("HSA_SVM_GUARD_PAGES", GUARD_PAGES);
}

void separate_streams(void)
{
    insist_on("GPU_MAX_HW_QUEUES", QUEUES_FOR_STREAMS);
    insist_on("DEBUG_HIP_DYNAMIC_QUEUES", 0);
}

void separate_views(void)
{
    insist_on("HSA_USERPTR_FOR_PAGED_MEM", 0);
}
