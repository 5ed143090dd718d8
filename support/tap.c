#include "tap.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned results;

/* Flushed at once, so that a later crash loses nothing. */
static void end_line(void)
{
    putchar('\n');
    fflush(stdout);
}

/* A # would start a directive, and a line break another result. */
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '#' || *text == '\\')
            putchar('\\');
        putchar(iscntrl((unsigned char)*text) ? ' ' : *text);
    }
}

static void start_result(bool passed, const char *description)
{
    printf("%s %u - ", passed ? "ok" : "not ok", ++results);
    print_escaped(description);
}

static void end_with_skip(const char *reason)
{
    fputs(" # SKIP ", stdout);
    print_escaped(reason);
    end_line();
}

void tap_result(bool passed, const char *description)
{
    start_result(passed, description);
    end_line();
}

void tap_skip(const char *description, const char *reason)
{
    start_result(true, description);
    end_with_skip(reason);
}

void tap_quote(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        printf("# %.*s", (int)length, text);
        end_line();
        text += length;
        text += strspn(text, "\r\n");
    }
}

void tap_comment(const char *format, ...)
{
    FORMAT_TEXT(text, format);
    tap_quote(text);
}

unsigned tap_result_count(void)
{
    return results;
}

void tap_plan(void)
{
    printf("1..%u", results);
    end_line();
}

void tap_skip_all(const char *reason)
{
    fputs("1..0", stdout);
    end_with_skip(reason);
}

static void check_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        warnx("cannot write to standard output");
        _Exit(STATUS_FAILED);
    }
}

void fail_on_lost_output(void)
{
    atexit(check_output);
}
