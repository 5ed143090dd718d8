/* Whole numbers in options. */
#ifndef NUMBER_H
#define NUMBER_H

#include <argp.h>
#include <stddef.h>

/*
 * Reads decimal digits and any white space around them. Returns what follows, or NULL if there
 * are no digits. A number that is too large reads as SIZE_MAX.
 */
const char *read_number(const char *text, size_t *number);

/* Returns the value of `option`, or stops with a usage error. */
size_t option_number(struct argp_state *state, const char *option, const char *text, size_t min,
                     size_t max);

#endif
