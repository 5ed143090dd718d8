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
     * "freed". NULL means "called". A site knows its launch, so that need not be given. */
    const struct host_site *host_site;
    const char *host_role;
    /* An earlier event that has a part in it, on a GPU or on the host, and the words that introduce
     * it: "written" */
    const struct site *other_site;
    const struct host_site *other_host_site;
    const char *other_role;
    /* The memory in question, if there is any. The report names its variable or allocation. */
    bool has_address;
    enum space space;
    uint64_t address;
    bool is_address_of_other; /* the other site touched it, and this one need not have */
    const char *cure;         /* what most often mends it, or NULL */
    bool is_tolerated;        /* for a fault: a GPU would not notice it */
};

/* For a bug that a checker has found. Write the caller so that it can go on afterwards.
 *
 * Two findings are the same if they have the same check, format and places in the code, whatever
 * their threads and arguments. A repeat is only counted, which costs little. */
PRINTF_LIKE(2) void report_finding(const struct finding *finding, const char *format, ...);

/* For an access that finds no memory. Like stop, unless --suppress silences it, or it is tolerated
 * under --keep-going. */
PRINTF_LIKE(2) void report_fault(const struct finding *finding, const char *format, ...);

/* For what no wave can go on from. Ends the program, unless `completes` is running the wave. */
PRINTF_LIKE(3)
noreturn void stop(enum outcome outcome, const struct site *site, const char *format, ...);

/* For --keep-going. Returns false if the wave was stopped. */
bool completes(void (*run)(struct wave *wave), struct wave *wave);

#endif
