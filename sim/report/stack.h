/* The calls that are under way on a host thread. */
#ifndef SIM_STACK_H
#define SIM_STACK_H

#include "common/intern.h"

/* The key is the return addresses, innermost first, each a uintptr_t. */
const struct interned *stack_of_this_thread(void);

#endif
