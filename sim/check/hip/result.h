#ifndef SIM_RESULT_H
#define SIM_RESULT_H

#include <stdbool.h>

/* Whether the program's code is certain to throw away the result of a call that this thread is in.
 * Only on x86-64 can it be. */
bool result_is_ignored(const void *return_address);

#endif
