/* Stand-ins for the library's launchers, which check each plan instead of running it. */
#ifndef LAUNCHES_H
#define LAUNCHES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../../lib/host/kernels.h"
#include "cases.h"

extern struct launches {
    hipError_t result; /* of each launch */
    int devices;       /* what hipGetDeviceCount finds */
    size_t count;
    /*
     * Over all elements launched, modulo 2^64. The sums of their addresses change if a split job
     * loses an element or has one twice.
     */
    struct coverage {
        uint64_t elements, sources, destinations;
    } coverage;
} launches;

void add_coverage(struct coverage *coverage, struct matrices dst, struct matrices src,
                  const uint64_t sides[3], size_t element_size);

#endif
