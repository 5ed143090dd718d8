/* Reads which targets a compiler has put code for into a host file. */
#ifndef SIM_BUNDLE_H
#define SIM_BUNDLE_H

#include <stddef.h>

struct code_targets {
    unsigned count;
    char names[64][48]; /* as in --offload-arch */
};

/* Takes an offload bundle of clang's, compressed or not. More may follow it. */
void add_targets_of_bundle(struct code_targets *targets, const char *bundle, size_t size);

/* Takes any bytes, and finds the full names of targets in them. */
void add_targets_named_in(struct code_targets *targets, const char *bytes, size_t size);

#endif
