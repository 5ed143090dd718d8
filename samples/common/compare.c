/* Compares results with a reference, and shows the first difference. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

struct differences {
    size_t count, first;
};

static struct differences compare_bits(const void *actual, const void *expected, size_t count,
                                       size_t size)
{
    struct differences found = {0, 0};
    if (count == 0 || memcmp(actual, expected, count * size) == 0)
        return found;
    for (size_t i = 0; i < count; i++) {
        if (memcmp((const char *)actual + i * size, (const char *)expected + i * size, size) == 0)
            continue;
        if (found.count++ == 0)
            found.first = i;
    }
    return found;
}

void expect_ints(const int *actual, const int *expected, size_t count, const char *format, ...)
{
    FORMAT_TEXT(description, format);
    struct differences wrong = compare_bits(actual, expected, count, sizeof(int));
    expect_no_errors(wrong.count, "%s", description);
    if (wrong.count > 0)
        tap_comment("first wrong index %zu: expected %d, got %d", wrong.first,
                    expected[wrong.first], actual[wrong.first]);
}

void expect_device_ints(const int *actual, const int *expected, size_t count, const char *format,
                        ...)
{
    FORMAT_TEXT(description, format);
    int *host_actual = copy_to_host(actual, count * sizeof(int));
    expect_ints(host_actual, expected, count, "%s", description);
    free(host_actual);
}

void expect_floats(const float *actual, const float *expected, size_t count, const char *format,
                   ...)
{
    FORMAT_TEXT(description, format);
    struct differences wrong = compare_bits(actual, expected, count, sizeof(float));
    expect_no_errors(wrong.count, "%s", description);
    if (wrong.count > 0)
        tap_comment("first wrong index %zu: expected %.9g, got %.9g", wrong.first,
                    expected[wrong.first], actual[wrong.first]);
}

void expect_device_floats(const float *actual, const float *expected, size_t count,
                          const char *format, ...)
{
    FORMAT_TEXT(description, format);
    float *host_actual = copy_to_host(actual, count * sizeof(float));
    expect_floats(host_actual, expected, count, "%s", description);
    free(host_actual);
}

static int order_of_ints(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

void sort_ints(int *numbers, size_t count)
{
    qsort(numbers, count, sizeof(int), order_of_ints);
}
