#include "common/checks.h"

#include <strings.h>

static const char *const names[CHECKS] = {
    [CHECK_BOUNDS] = "bounds",
    [CHECK_RACES] = "races",
    [CHECK_UNDEFINED] = "undefined",
    [CHECK_HOST_ACCESS] = "host-access",
    [CHECK_API] = "api",
    [CHECK_BARRIERS] = "barriers",
    [CHECK_WAITS] = "waits",
    [CHECK_ATOMICS] = "atomics",
    [CHECK_LEAKS] = "leaks",
};

const char *check_name(enum check check)
{
    return names[check];
}

unsigned checks_named(const char *name)
{
    for (enum check check = 0; check < CHECKS; check++)
        if (strcasecmp(name, names[check]) == 0)
            return 1U << check;
    if (strcasecmp(name, "all") == 0)
        return (1U << CHECKS) - 1;
    return strcasecmp(name, "default") == 0 ? DEFAULT_CHECKS : 0;
}
