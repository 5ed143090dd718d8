/* The samples that were built, from samples/catalog. */
#ifndef CATALOG_H
#define CATALOG_H

#include <argp.h>
#include <stdbool.h>

struct catalog_entry {
    const char *name;
    const char *summary;
    bool has_cc_twin; /* NAME-cc is the same sample, linked by cc */
};

/* Ends with an entry that has no name. */
extern const struct catalog_entry catalog[];

/* Ignores letter case. An unknown name is a usage error that suggests the nearest. */
const struct catalog_entry *find_sample(struct argp_state *state, const char *name);

#endif
