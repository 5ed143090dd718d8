/* What the doctor has to say. */
#ifndef FINDINGS_H
#define FINDINGS_H

#include <stddef.h>

enum severity {
    PROBLEM,
    WARNING,
    NOTE
};

struct finding {
    enum severity severity;
    const char *id; /* stable, for programs; docs/command.md lists them */
    const char *cause;
    const char *cure; /* NULL in a note */
};

struct findings {
    struct finding *items;
    size_t count;
};

void keep_finding(struct findings *findings, struct finding finding);
void add_finding(struct findings *findings, enum severity severity, const char *id,
                 const char *cause, const char *cure);
/* NULL if there is none. */
const struct finding *first_problem(const struct findings *findings);
const char *severity_name(enum severity severity);

#endif
