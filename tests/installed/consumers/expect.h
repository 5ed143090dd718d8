#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(actual, expected) expect((long)(actual), (long)(expected), #actual)

static inline void expect(long actual, long expected, const char *text)
{
    if (actual != expected) {
        printf("FAILED: %s is %ld, not %ld\n", text, actual, expected);
        exit(EXIT_FAILURE);
    }
}

#endif
