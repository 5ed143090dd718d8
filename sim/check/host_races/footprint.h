/* The bytes of one region that one launch has read, or has written. */
#ifndef SIM_FOOTPRINT_H
#define SIM_FOOTPRINT_H

#include "check/host_races/claims.h"
#include "wave/access.h"

struct footprint {
    struct region region;
    _Atomic uint64_t *bits;      /* one for each byte */
    _Atomic uint64_t first, end; /* offsets between which all of them lie */
    bool is_write;
    struct site site; /* of one of the accesses */
};

void footprint_start(struct footprint *footprint, const struct region *region, bool is_write,
                     const struct site *site);
/* Many threads may add at once. */
void footprint_add(struct footprint *footprint, const struct access *access);
/* Claims the pages that are covered, unless the launch is NULL. */
void footprint_end(struct footprint *footprint, const struct ordering *launch);

#endif
