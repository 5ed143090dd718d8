#include "check/hip/ledger.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/fatal.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *entries; /* a tsearch tree */

/* Overlapping ranges compare equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct hip_range *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address < a->bytes ? 0 : -1;
    return a->address - b->address < b->bytes ? 0 : 1;
}

static struct ledger_entry *overlapping(struct hip_range range)
{
    struct ledger_entry **node = tfind(&range, &entries, compare_ranges);
    return node ? *node : NULL;
}

/* Another thread may have been given the address since the call freed it. */
static struct ledger_entry *entry_for(const struct hip_call *call, uint64_t address)
{
    struct ledger_entry *entry = overlapping((struct hip_range){address, 1});
    return entry && entry->time <= call->start_time ? entry : NULL;
}

static void add(const struct hip_call *call, const struct host_site *site)
{
    for (struct ledger_entry *old; (old = overlapping(call->range)); free(old))
        tdelete(old, &entries, compare_ranges);
    struct ledger_entry *entry = must(malloc(sizeof *entry));
    *entry = (struct ledger_entry){call->range, call->name, site, NULL, clock_now()};
    must(tsearch(entry, &entries, compare_ranges));
}

void ledger_record(const struct hip_call *call)
{
    bool allocates = call->action == HIP_ALLOCATE && call->range.address && call->range.bytes;
    bool frees = call->action == HIP_FREE && call->range.address;
    if (!allocates && !frees && call->action != HIP_RESET)
        return;

    const struct host_site *site = host_site_here();
    pthread_mutex_lock(&lock);
    if (allocates) {
        add(call, site);
    } else if (frees) {
        struct ledger_entry *entry = entry_for(call, call->range.address);
        if (entry)
            entry->freed = site;
    } else {
        tdestroy(entries, free);
        entries = NULL;
    }
    pthread_mutex_unlock(&lock);
}

bool ledger_find(const struct hip_call *call, uint64_t address, struct ledger_entry *entry)
{
    pthread_mutex_lock(&lock);
    const struct ledger_entry *found = entry_for(call, address);
    if (found)
        *entry = *found;
    pthread_mutex_unlock(&lock);
    return found;
}

static void visit_if_live(const void *node, VISIT order, void *visit)
{
    const struct ledger_entry *entry = *(struct ledger_entry *const *)node;
    if ((order == postorder || order == leaf) && !entry->freed)
        (*(void (**)(const struct ledger_entry *))visit)(entry);
}

void ledger_for_each_live(void (*visit)(const struct ledger_entry *entry))
{
    pthread_mutex_lock(&lock);
    twalk_r(entries, visit_if_live, &visit);
    pthread_mutex_unlock(&lock);
}
