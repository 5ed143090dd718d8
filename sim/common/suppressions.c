#include "common/suppressions.h"

#include <ctype.h>
#include <strings.h>

#include "common/checks.h"
#include "common/util.h"

#define BLANKS " \t\r\n"

/* A # within a word is no comment: C++ numbers its lambdas so. */
static char *without_comment_and_blanks(char *line)
{
    char *end = line;
    while (*end && !(*end == '#' && (end == line || isblank((unsigned char)end[-1]))))
        end++;
    while (end > line && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return line + strspn(line, BLANKS);
}

static const char *value_of(const char *text, const char *key)
{
    if (strncasecmp(text, key, strlen(key)) != 0)
        return NULL;
    text += strlen(key);
    text += strspn(text, BLANKS);
    return *text == '=' && text[1] ? text + 1 + strspn(text + 1, BLANKS) : NULL;
}

const char *suppression_parse(char *line, struct suppression *suppression)
{
    *suppression = (struct suppression){0};
    char *rest = without_comment_and_blanks(line);
    const char *name = strsep(&rest, BLANKS);
    if (!*name)
        return NULL;
    suppression->checks = checks_named(name);
    if (!suppression->checks)
        return "a line starts with the name of a check, or 'all'";
    if (!rest)
        return NULL;

    rest += strspn(rest, BLANKS);
    suppression->kernel = value_of(rest, "kernel");
    suppression->library = value_of(rest, "library");
    const char *pattern = suppression->kernel ? suppression->kernel : suppression->library;
    return pattern && !strcasestr(pattern, "kernel=") && !strcasestr(pattern, "library=")
               ? NULL
               : "only one kernel=PATTERN or library=PATTERN may follow the check";
}
