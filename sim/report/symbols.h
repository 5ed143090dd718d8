/* Names and source lines for addresses in loaded code objects. */
#ifndef SIM_SYMBOLS_H
#define SIM_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

#include "report/frames.h"

/* A program may free a code object once it is loaded, as it does after compiling at run time. */
void keep_newest_code_object(void);

/* The one that holds the address. Returns false if there is none, or it cannot be read. */
bool open_code_object(uint64_t address, struct object *object);

/* Demangled, and for the caller to free. NULL if unknown. */
char *function_name(uint64_t address);

/* Whether a kernel is one of those with which the runtime copies and fills. */
bool is_runtime_kernel(uint64_t entry);

/* Adds where the code comes from, through each level of inlining. */
void add_device_frames(struct frames *frames, uint64_t address);

#endif
