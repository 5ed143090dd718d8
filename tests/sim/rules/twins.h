/* Cases that each have a planted bug and a mended twin. A comment marks the line of each bug. */
#ifndef TEST_TWINS_H
#define TEST_TWINS_H

#include "../cases.h"

enum {
    THREADS = 256,
};

/* Only one of the twins is in each kernel, as in a real program. */
#define TWIN(bug, kernel, ...) ((bug) ? kernel<true, ##__VA_ARGS__> : kernel<false, ##__VA_ARGS__>)

#endif
