/* Work that the host has not waited for has a claim on the pinned and managed memory that it used.
 * Its pages are closed to the host meanwhile: to reads if the work wrote them, else to writes.
 *
 * A page is claimed only if the work used all of its allocated bytes. So each fault is a race, and
 * no system call of a right program fails. */
#ifndef SIM_CLAIMS_H
#define SIM_CLAIMS_H

#include "check/order.h"
#include "report/site.h"

/* An allocation that the program made for the host and the GPUs to share. */
struct region {
    uint64_t start, size;
    bool is_for_polling; /* it asked for the host to see stores while the kernel runs */
};

/* Does nothing unless the simulator has a view of that memory apart from the program's. */
void add_region(uint64_t start, uint64_t size, bool is_for_polling);
void remove_region(uint64_t start);
bool has_regions(void);
bool find_region(uint64_t address, struct region *region);

struct claim {
    uint64_t start, end; /* all of these bytes were used */
    bool is_write;
    const struct site *site; /* NULL for a copy */
};

void add_claim(const struct claim *claim, const struct ordering *work);

/* Drops the claims of all the work that the host now knows to be complete. */
void lift_claims(const struct vector_clock *host);

#endif
