#include "check/host_races/claims.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/host_faults.h"
#include "common/clock.h"
#include "common/thread.h"

enum {
    /* Each may cost the process two mappings, of about 65,000. */
    MAX_CLAIMS = 1024,
};

/* A wave shows that a store was meant for a polling host only with its next instruction. */
#define TIME_TO_SHOW_INTENT (50 * MILLISECOND)

#define WAIT_FIRST "have the host wait first, as with hipStreamSynchronize"

struct claimed_pages {
    uint64_t start, end;
    struct operation work;
    bool is_write, has_site;
    struct site site;
    const struct host_site *copied_at;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *regions; /* a tsearch tree */
static atomic_uint region_count;
static struct claimed_pages claims[MAX_CLAIMS];
static unsigned claim_count;
static struct vector_clock host_clock;

/* Overlapping regions compare equal. */
static int compare_regions(const void *left, const void *right)
{
    const struct region *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct region *region_at(uint64_t address)
{
    struct region **node =
        tfind(&(struct region){.start = address, .size = 1}, &regions, compare_regions);
    return node ? *node : NULL;
}

void add_region(uint64_t start, uint64_t size, bool is_for_polling)
{
    struct allocation allocation;
    if (!size || !memory_allocation_at(start, &allocation) || allocation.start != start ||
        allocation.home || allocation.is_registered)
        return;
    struct region *region = must(malloc(sizeof *region));
    *region = (struct region){start, MIN(size, allocation.size), is_for_polling};
    pthread_mutex_lock(&lock);
    struct region **node = must(tsearch(region, &regions, compare_regions));
    if (*node == region)
        region_count++;
    else
        free(region);
    pthread_mutex_unlock(&lock);
}

bool has_regions(void)
{
    return region_count;
}

bool find_region(uint64_t address, struct region *region)
{
    pthread_mutex_lock(&lock);
    const struct region *found = region_at(address);
    if (found)
        *region = *found;
    pthread_mutex_unlock(&lock);
    return found;
}

static bool overlaps(const struct claimed_pages *claim, uint64_t start, uint64_t end)
{
    return claim->start < end && start < claim->end;
}

static void protect(uint64_t start, uint64_t end, int protection)
{
    mprotect((void *)start, end - start, protection);
}

/* Closes a range as far as the claims on it say. */
static void enforce(uint64_t start, uint64_t end)
{
    for (int is_write = false; is_write <= true; is_write++)
        for (const struct claimed_pages *each = claims; each < claims + claim_count; each++)
            if (each->is_write == is_write && overlaps(each, start, end))
                protect(MAX(start, each->start), MIN(end, each->end),
                        is_write ? PROT_NONE : PROT_READ);
}

static void drop_claims(bool (*is_dropped)(const struct claimed_pages *, const void *),
                        const void *context, bool reopens)
{
    /* Those that stay go first, so that the others are not enforced again one by one. */
    unsigned old_count = claim_count;
    for (unsigned i = 0; i < claim_count;) {
        if (is_dropped(&claims[i], context)) {
            struct claimed_pages dropped = claims[i];
            claims[i] = claims[--claim_count];
            claims[claim_count] = dropped;
        } else {
            i++;
        }
    }
    for (unsigned i = claim_count; i < old_count && reopens; i++) {
        protect(claims[i].start, claims[i].end, PROT_READ | PROT_WRITE);
        enforce(claims[i].start, claims[i].end);
    }
}

static bool is_known(struct operation work)
{
    return work.time <= host_clock.times[work.queue];
}

static bool is_awaited(const struct claimed_pages *claim, const void *unused)
{
    (void)unused;
    return is_known(claim->work);
}

void lift_claims(const struct vector_clock *host)
{
    pthread_mutex_lock(&lock);
    host_clock = *host;
    drop_claims(is_awaited, NULL, true);
    pthread_mutex_unlock(&lock);
}

static bool is_on_region(const struct claimed_pages *claim, const void *context)
{
    const struct region *region = context;
    return overlaps(claim, region->start, region->start + region->size);
}

void remove_region(uint64_t start)
{
    /* The check of bounds keeps freed memory closed. */
    struct allocation allocation;
    bool reopens = memory_allocation_at(start, &allocation) && !allocation.freed;
    pthread_mutex_lock(&lock);
    struct region *region = region_at(start);
    if (region) {
        drop_claims(is_on_region, region, reopens);
        tdelete(region, &regions, compare_regions);
        region_count--;
    }
    pthread_mutex_unlock(&lock);
    free(region);
}

static bool is_in_the_way(const struct claimed_pages *claim, const void *context)
{
    const struct host_fault *fault = context;
    return overlaps(claim, fault->address, fault->address + 1) &&
           (claim->is_write || strcmp(fault->verb, "read") != 0);
}

/* Copies the claim if asked to. */
static bool find_claim(const struct host_fault *fault, struct claimed_pages *claim)
{
    pthread_mutex_lock(&lock);
    unsigned i = 0;
    while (i < claim_count && !is_in_the_way(&claims[i], fault))
        i++;
    bool is_found = i < claim_count;
    if (is_found && claim)
        *claim = claims[i];
    pthread_mutex_unlock(&lock);
    return is_found;
}

static bool is_unclaimed(const void *fault)
{
    return !find_claim(fault, NULL);
}

static void report_race(const struct host_fault *fault, const struct region *region,
                        const struct claimed_pages *claim)
{
    struct finding finding = finding_of_fault(CHECK_RACES, fault);
    finding.other_site = claim->has_site ? &claim->site : NULL;
    finding.other_host_site = claim->copied_at;
    finding.other_role = claim->is_write ? "written" : "read";
    finding.cure = region->size > sizeof(uint64_t) || !claim->has_site || !claim->is_write
                       ? WAIT_FIRST
                       : WAIT_FIRST ", or allocate a flag that it polls with hipHostMallocCoherent";
    report_finding(&finding,
                   "race with the host: %s at offset %ju, without a wait for the %s that %s it",
                   fault->verb, (uintmax_t)(fault->address - region->start),
                   claim->has_site ? "kernel" : "copy", claim->is_write ? "writes" : "reads");
}

/* The claim may have been lifted since the fault. But if the same fault comes again and again, the
 * program has closed the page itself. */
static bool deserves_another_try(uint64_t address)
{
    enum {
        MOST_TRIES = 64
    };
    static _Atomic uint64_t last_address;
    static atomic_uint tries;
    if (atomic_exchange(&last_address, address) != address)
        tries = 0;
    return ++tries % MOST_TRIES;
}

static bool explain_fault(const struct host_fault *fault)
{
    static struct notifier nobody;
    struct region region;
    struct claimed_pages claim;
    if (fault->allocation.freed || !find_region(fault->allocation.start, &region))
        return false;
    if (order_has_running_launch())
        wait_until(&nobody, is_unclaimed, fault, clock_now() + TIME_TO_SHOW_INTENT);
    if (!find_claim(fault, &claim))
        return deserves_another_try(fault->address);

    report_race(fault, &region, &claim);
    pthread_mutex_lock(&lock);
    drop_claims(is_in_the_way, fault, true);
    pthread_mutex_unlock(&lock);
    return true;
}

/* Work that is repeated without a wait would use up the claims. The host learns of the last time
 * last, so that one will do for all. */
static struct claimed_pages *place_for(const struct claimed_pages *claim,
                                       const struct ordering *work)
{
    for (struct claimed_pages *each = claims; each < claims + claim_count; each++)
        if (each->start == claim->start && each->end == claim->end &&
            each->is_write == claim->is_write && happens_before(each->work, work))
            return each;
    return NULL;
}

void add_claim(const struct claim *claim, const struct ordering *work)
{
    uint64_t page = (uint64_t)getpagesize();
    struct claimed_pages pages = {.start = roundup(claim->start, page),
                                  .work = work->self,
                                  .is_write = claim->is_write,
                                  .has_site = claim->site,
                                  .copied_at = work->copied_at};
    if (claim->site)
        pages.site = *claim->site;

    pthread_mutex_lock(&lock);
    const struct region *region = region_at(claim->start);
    uint64_t region_end = region ? region->start + region->size : 0;
    pages.end = claim->end >= region_end ? roundup(region_end, page) : claim->end / page * page;
    if (pages.start < pages.end && !is_known(work->self)) {
        struct claimed_pages *earlier = place_for(&pages, work);
        if (earlier) {
            *earlier = pages;
        } else if (claim_count < MAX_CLAIMS) {
            claims[claim_count++] = pages;
            catch_host_faults(explain_fault);
            enforce(pages.start, pages.end);
        }
    }
    pthread_mutex_unlock(&lock);
}
