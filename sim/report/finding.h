/* Reports of what a kernel or a queue did wrong. Any site may be NULL. */
#ifndef SIM_FINDING_H
#define SIM_FINDING_H

#include "common/fatal.h"
#include "common/verdict.h"
#include "report/site.h"
#include "wave/access.h"

struct finding {
    enum check check;
    const struct site *site;
    /* An earlier event that has a part in it, and the words that introduce it: "written" */
    const struct site *other_site;
    const char *other_role;
    /* The memory in question, if there is any. */
    bool has_address;
    enum space space;
    uint64_t address;
    const char *cure; /* what most often mends it, or NULL */
};

/* For a bug that a checker has found. Write the caller so that it can go on afterwards. */
PRINTF_LIKE(2) void report_finding(const struct finding *finding, const char *format, ...);

/* Whether report_finding returns. If not, the first finding ends the program. */
extern bool keep_going;

/* For what no wave can go on from. */
PRINTF_LIKE(3)
noreturn void stop(enum outcome outcome, const struct site *site, const char *format, ...);

#endif
