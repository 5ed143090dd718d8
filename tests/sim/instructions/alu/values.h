/* Random operands, most of them at an edge of some instruction. */
#ifndef TEST_VALUES_H
#define TEST_VALUES_H

#include "operation.h"

static inline unsigned any_below(size_t limit)
{
    return random_below(&random_state, (unsigned)limit);
}

static inline bool one_in(unsigned chances)
{
    return any_below(chances) == 0;
}

#define ANY_OF(array) ((array)[any_below(LENGTH(array))])

/* Often equal or close to the neighbour, which is another source's value. */
uint64_t any_value(struct type type, uint64_t neighbour);

#endif
