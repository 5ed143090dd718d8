/* Names and source lines for addresses in loaded code objects. */
#ifndef SIM_SYMBOLS_H
#define SIM_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Demangled, and for the caller to free. NULL if unknown. */
char *function_name(uint64_t address);

/* Whether a kernel is one of those with which the runtime copies and fills. */
bool is_runtime_kernel(uint64_t entry);

/* Prints where the code comes from, through each level of inlining. */
void print_source_lines(FILE *out, uint64_t address);

#endif
