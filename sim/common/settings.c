#include "common/settings.h"

#include <stdio.h>
#include <stdlib.h>

struct settings settings = {.count = 1, .deadline = UINT64_MAX};

static uint64_t number_from(const char *variable, uint64_t fallback)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : fallback;
}

void settings_read(void)
{
    const char *supervisor = getenv(ENV_SUPERVISOR);
    snprintf(settings.supervisor, sizeof settings.supervisor, "%s", supervisor ? supervisor : "");
    settings.gpus = getenv(ENV_GPUS);
    settings.count = number_from(ENV_COUNT, 1);
    settings.check = getenv(ENV_CHECK);
    settings.stats = getenv(ENV_STATS);
    settings.deadline = number_from(ENV_DEADLINE, UINT64_MAX);
}
