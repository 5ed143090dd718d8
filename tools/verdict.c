#include "verdict.h"

#include <stdlib.h>
#include <string.h>

struct tap_summary {
    long planned, passed;
    const char *first_failure, *first_difference, *skip_reason;
    const char *complaint; /* the first line that is not TAP */
};

static const char *after(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

/* Undoes the escapes of tap.c, in place. */
static char *unescape(char *text)
{
    char *end = text;
    for (const char *next = text; *next; next++) {
        if (next[0] == '\\' && (next[1] == '#' || next[1] == '\\'))
            next++;
        *end++ = *next;
    }
    *end = '\0';
    return text;
}

static void read_line(struct tap_summary *summary, char *line)
{
    char *skip = strstr(line, " # SKIP ");
    if (after(line, "1.."))
        summary->planned = strtol(after(line, "1.."), NULL, 10);
    else if (after(line, "ok "))
        summary->passed++;
    else if (after(line, "not ok ") && !summary->first_failure)
        summary->first_failure = unescape(strstr(line, " - ") ? strstr(line, " - ") + 3 : line);
    else if (after(line, "# first ") && !summary->first_difference)
        summary->first_difference = after(line, "# ");
    else if (*line && *line != '#' && !after(line, "not ok ") && !summary->complaint)
        summary->complaint = line;

    if (skip && (after(line, "1..") || after(line, "ok ")))
        summary->skip_reason = unescape(skip + strlen(" # SKIP "));
}

static struct verdict weigh(const struct ending *ending, const struct tap_summary *tap)
{
    if (ending->how == EXITED && tap->first_failure && tap->first_difference)
        return (struct verdict){FAILED,
                                format("%s: %s", tap->first_failure, tap->first_difference)};
    if (ending->how == EXITED && tap->first_failure)
        return (struct verdict){FAILED, format("%s", tap->first_failure)};
    /* Samples start only on a GPU that was built for, so this one has lost its kernels. */
    if (tap->skip_reason && after(tap->skip_reason, "no usable GPU"))
        return (struct verdict){FAILED, format("%s", tap->skip_reason)};
    if (exited_with(ending, STATUS_SKIPPED))
        return (struct verdict){SKIPPED,
                                format("%s", tap->skip_reason ? tap->skip_reason : "status 77")};
    if (!exited_with(ending, STATUS_PASSED) && tap->complaint)
        return (struct verdict){FAILED,
                                format("%s: %.300s", describe_ending(ending), tap->complaint)};
    if (!exited_with(ending, STATUS_PASSED))
        return (struct verdict){FAILED, describe_ending(ending)};
    if (tap->passed == 0 || tap->passed != tap->planned || tap->skip_reason)
        return (struct verdict){FAILED, "exited with status 0 before it had passed every check"};
    return (struct verdict){PASSED, ""};
}

struct verdict judge(const struct ending *ending)
{
    struct tap_summary tap = {0};
    char *copy = format("%s", ending->output);
    for (char *rest = copy, *line; (line = strsep(&rest, "\r\n"));)
        read_line(&tap, line);
    struct verdict verdict = weigh(ending, &tap);
    free(copy);
    return verdict;
}
