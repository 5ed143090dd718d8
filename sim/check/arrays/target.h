/* Works out which array an instruction is meant to access, from DWARF and the source. */
#ifndef SIM_ARRAYS_TARGET_H
#define SIM_ARRAYS_TARGET_H

#include "check/arrays/subscript.h"
#include "report/variables.h"

/* Takes the variables of the access's space. Returns NULL if there is any doubt. */
const struct variable *find_target(const struct object *object, const struct variables *candidates,
                                   uint64_t pc, const struct subscript *subscript);

#endif
