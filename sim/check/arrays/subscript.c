#include "check/arrays/subscript.h"

#include <ctype.h>
#include <stdio.h>

#include "common/util.h"

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Whether the text before a place ends so, apart from blanks. */
static bool follows(const char *line, const char *place, const char *ending)
{
    size_t length = strlen(ending);
    while (place > line && isblank((unsigned char)place[-1]))
        place--;
    return (size_t)(place - line) >= length && after_prefix(place - length, ending);
}

/* Returns what comes after the subscript, or NULL if none starts here. */
static const char *parse(const char *line, const char *start, struct subscript *subscript)
{
    const char *next = start;
    while (is_in_name(*next))
        next++;
    if (next == start || (size_t)(next - start) >= sizeof subscript->name ||
        (start > line && is_in_name(start[-1])) || follows(line, start, ".") ||
        follows(line, start, "->") || follows(line, start, "::"))
        return NULL;
    snprintf(subscript->name, sizeof subscript->name, "%.*s", (int)(next - start), start);

    for (subscript->indices = 0; *(next = after_blanks(next)) == '['; subscript->indices++) {
        int depth = 0;
        do {
            if (!*next)
                return NULL;
            depth += (*next == '[') - (*next == ']');
            next++;
        } while (depth > 0);
    }
    return subscript->indices ? next : NULL;
}

bool find_subscript(const char *line, int column, enum direction direction,
                    struct subscript *subscript)
{
    if (column < 1 || (size_t)column > strlen(line))
        return false;
    const char *place = line + column - 1;
    if (is_in_name(*place))
        return direction == LOAD && parse(line, place, subscript);

    bool assigns = place[0] == '=' && place[1] != '=' && direction == STORE;
    if (!assigns && !after_any_prefix(place, "++ -- += -= *= /= %= &= |= ^= <<= >>="))
        return false;
    for (const char *start = line; start < place; start++)
        if (parse(line, start, subscript) == place)
            return !follows(line, start, "*") && !follows(line, start, "*)");
    return false;
}
