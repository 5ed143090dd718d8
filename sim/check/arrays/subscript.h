/* Finds in a line of source the element that an instruction accesses. Clang gives a load the column
 * of the array's name, and a change the column of its operator. */
#ifndef SIM_SUBSCRIPT_H
#define SIM_SUBSCRIPT_H

#include "wave/access.h"

struct subscript {
    char name[128];
    unsigned indices;
};

/* Columns count from 1. Returns false for anything but a plain name[...]...[...]. */
bool find_subscript(const char *line, int column, enum direction direction,
                    struct subscript *subscript);

#endif
