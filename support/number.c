#include "number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

const char *read_number(const char *text, size_t *number)
{
    text = skip_space(text);
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    *number = strtoul(text, &end, 10);
    return skip_space(end);
}

size_t option_number(struct argp_state *state, const char *option, const char *text, size_t min,
                     size_t max)
{
    size_t number = 0;
    const char *rest = read_number(text, &number);
    if (!rest || *rest || number < min || number > max)
        argp_error(state, "%s takes a whole number from %zu to %zu, not '%s'", option, min, max,
                   text);
    return number;
}
