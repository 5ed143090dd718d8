/* Names and source lines for addresses in loaded code objects. */
#ifndef SIM_SYMBOLS_H
#define SIM_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Demangled, and for the caller to free. NULL if unknown. */
char *function_name(uint64_t address);

/* False for the runtime's own copy and fill kernels, some of which have no name. */
bool is_program_kernel(const char *name);

/* Prints where the code comes from, through each level of inlining. */
void print_source_lines(FILE *out, uint64_t address);

#endif
