/* Says in the terms of the source what lies at an address: tile[4][0], or points[2].x. */
#ifndef SIM_ELEMENT_H
#define SIM_ELEMENT_H

#include "report/variables.h"

/* The address may lie outside an array. The first index then does too. */
void print_element(FILE *out, const struct variable *variable, uint64_t address);

/* Prints a whole line, or nothing if no variable is known there. The site may be NULL. */
void print_variable_at(FILE *out, enum space space, uint64_t address, const struct site *site);

#endif
