/* Shows the results of `run`: as TAP, or for a person at a terminal. */
#ifndef REPORT_H
#define REPORT_H

#include "verdict.h"

struct report {
    bool tap;
    bool verbose;
    bool any_simulated;
    size_t total;
    size_t counts[RESULTS];
};

void report_progress(const struct report *report, const char *title);
void report_result(struct report *report, const char *title, struct verdict verdict,
                   const char *output);

/* A report ends with one of these. They return the exit status. */
int report_summary(const struct report *report);
int report_nothing_to_run(const struct report *report, const char *reason);

#endif
