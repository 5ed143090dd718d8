/* Reports of what a kernel or a queue did wrong. Any site may be NULL. */
#ifndef SIM_FINDING_H
#define SIM_FINDING_H

#include "common/fatal.h"
#include "common/verdict.h"
#include "report/host_site.h"
#include "report/site.h"
#include "wave/access.h"

struct finding {
    enum check check;
    const struct site *site;
    /* The host's call, if the host did it or asked for it, and the words that introduce it:
     * "freed". NULL means "called". */
    const struct host_site *host_site;
    const char *host_role;
    /* An earlier event that has a part in it, on a GPU or on the host, and the words that introduce
     * it: "written" */
    const struct site *other_site;
    const struct host_site *other_host_site;
    const char *other_role;
    /* The memory in question, if there is any. */
    bool has_address;
    enum space space;
    uint64_t address;
    const char *cure; /* what most often mends it, or NULL */
};

/* For a bug that a checker has found. Write the caller so that it can go on afterwards.
 *
 * Two findings are the same if they have the same check, format and places in the code, whatever
 * their threads and arguments. A repeat is only counted, which costs little. */
PRINTF_LIKE(2) void report_finding(const struct finding *finding, const char *format, ...);

/* For what no wave can go on from. */
PRINTF_LIKE(3)
noreturn void stop(enum outcome outcome, const struct site *site, const char *format, ...);

#endif
