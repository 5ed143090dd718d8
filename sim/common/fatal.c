#include "common/fatal.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/verdict.h"

void fatal(const char *format, ...)
{
    /* On the stack, since the cause may be a lack of memory. */
    char cause[400], line[sizeof cause + 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "hip-sim: %s\n", cause);

    announcements_hold();
    announce(CANNOT_SIMULATE, line);
    end_program(CANNOT_SIMULATE);
}
