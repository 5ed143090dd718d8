/* Writes the Test Anything Protocol to standard output. Any text given stays plain text. */
#ifndef TAP_H
#define TAP_H

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* Longer descriptions and comments are cut. */
#define TAP_TEXT_SIZE 1024

/* Defines the array `text`, from a variadic function's `format` and the arguments after it. */
#define FORMAT_TEXT(text, format)                                                                  \
    char text[TAP_TEXT_SIZE];                                                                      \
    va_list text##_arguments;                                                                      \
    va_start(text##_arguments, format);                                                            \
    vsnprintf(text, sizeof(text), format, text##_arguments);                                       \
    va_end(text##_arguments)

enum exit_status {
    STATUS_PASSED = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_SKIPPED = 77,
};

void tap_result(bool passed, const char *description);
void tap_skip(const char *description, const char *reason);
void tap_comment(const char *format, ...) PRINTF_LIKE(1);
/* Prints each line of `text`, of any length, as a comment. */
void tap_quote(const char *text);
unsigned tap_result_count(void);

/* A stream ends with one of these. */
void tap_plan(void);
void tap_skip_all(const char *reason);

/* From here on, output that is lost, as on a full disk, makes the program exit with a failure. */
void fail_on_lost_output(void);

#endif
