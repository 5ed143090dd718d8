/* Checkers close memory to the host, and hear from here when it touches some. */
#ifndef SIM_HOST_FAULTS_H
#define SIM_HOST_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

#include "machine/memory.h"
#include "report/finding.h"

struct host_fault {
    uint64_t address;
    const char *verb; /* "read", "write", or "access" where the processor does not say */
    struct allocation allocation; /* whose pages hold the address */
    const struct host_site *site;
};

/* Runs on a thread of its own. Returns false if the fault is none of its business. Otherwise the
 * host tries the access again, so the memory must be open by then. */
typedef bool fault_explainer(const struct host_fault *fault);

/* Call it each time before closing memory. Other faults go to the program's own handler. One that
 * the program installs later gets them all, as it would without --check. */
void catch_host_faults(fault_explainer *explain);

/* The parts of a finding that a fault gives. */
static inline struct finding finding_of_fault(enum check check, const struct host_fault *fault)
{
    return (struct finding){.check = check,
                            .host_site = fault->site,
                            .host_role = "accessed",
                            .has_address = true,
                            .space = GLOBAL,
                            .address = fault->address};
}

#endif
