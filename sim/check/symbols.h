/* Names and source lines for addresses in loaded code objects. */
#ifndef SIM_SYMBOLS_H
#define SIM_SYMBOLS_H

#include <stdint.h>

/* Demangled, and for the caller to free. NULL if unknown. */
char *function_name(uint64_t address);

/* Prints to stderr where the code comes from, through each level of inlining. */
void print_source_lines(uint64_t address);

#endif
