/* Names and source lines for addresses in loaded code objects. */
#ifndef SIM_SYMBOLS_H
#define SIM_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>

#include "report/frames.h"

/* To be called after each load. It keeps a copy where the program may free the image, as it does
 * after compiling at run time. */
void note_newest_code_object(void);

/* Tells the one that holds the address from all others, even at the same address. 0 if unknown. */
uint64_t code_object_number(uint64_t address);

/* The one that holds the address. Returns false if there is none, or it cannot be read. */
bool open_code_object(uint64_t address, struct object *object);

/* Demangled, and for the caller to free. NULL if unknown. */
char *function_name(uint64_t address);

/* Whether a kernel is one of those with which the runtime copies and fills. */
bool is_runtime_kernel(uint64_t entry);

/* Adds where the code comes from, through each level of inlining. */
void add_device_frames(struct frames *frames, uint64_t address);

#endif
