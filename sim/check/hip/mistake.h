/* What is wrong with a call to HIP. It can be kept, and reported later. */
#ifndef SIM_MISTAKE_H
#define SIM_MISTAKE_H

#include "check/hip/ledger.h"

enum mistake_kind {
    NO_MISTAKE,
    REFUSED_LAUNCH,
    REFUSED_COPY, /* for a reason that the ledger does not show */
    OVERRUN,
    COPY_AFTER_FREE,
    DOUBLE_FREE,
    INNER_FREE,
    FOREIGN_FREE,
};

struct mistake {
    enum mistake_kind kind;
    struct hip_call call;
    const char *error_name;
    const struct host_site *site;
    struct hip_range range; /* the one that is at fault */
    bool is_source;
    struct ledger_entry allocation;
};

/* Call it before the ledger hears of the call. Returns false if nothing is wrong. */
bool mistake_find(const struct hip_call *call, struct mistake *mistake);

void mistake_report(const struct mistake *mistake);

#endif
