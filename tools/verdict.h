/* What a sample's ending and output amount to. */
#ifndef VERDICT_H
#define VERDICT_H

#include "child.h"

enum result {
    PASSED,
    FAILED,
    SKIPPED,
    RESULTS
};

struct verdict {
    enum result result;
    const char *reason; /* one line; empty for a pass */
};

/* A pass needs status 0 and complete TAP with no failure. Only status 77 is a skip. */
struct verdict judge(const struct ending *ending);

#endif
