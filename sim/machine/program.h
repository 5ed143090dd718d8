#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "common/target.h"

/* The target to simulate when the user named none. */
struct target program_target(void);

bool program_allocates_with_pitch(void);

#endif
