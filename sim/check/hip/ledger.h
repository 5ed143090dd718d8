/* What the program has allocated through HIP. Any thread may use it. */
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "common/hip_call.h"
#include "report/host_site.h"

struct ledger_entry {
    struct hip_range range;
    const char *function;
    const struct host_site *allocated, *freed; /* the second is NULL while it is live */
    uint64_t time;
};

/* Takes a call that has succeeded. A freed allocation stays until another takes its place. */
void ledger_record(const struct hip_call *call);

/* Finds the allocation that held an address when a call began. */
bool ledger_find(const struct hip_call *call, uint64_t address, struct ledger_entry *entry);

void ledger_for_each_live(void (*visit)(const struct ledger_entry *entry));

#endif
