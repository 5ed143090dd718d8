/* What the source says of one site, compared with another. */
#ifndef SIM_SOURCE_ORDER_H
#define SIM_SOURCE_ORDER_H

#include "report/site.h"

/* Without -g all is false. */
struct relation {
    bool is_other_statement; /* and not another copy of the same, as after inlining */
    bool is_earlier, is_later;
};

struct relation relation_in_source(const struct site *site, const struct site *other);

/* Stands for the instruction and the calls that led to it. */
uint64_t site_key(const struct site *site);

#endif
