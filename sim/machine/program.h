/* What the program and its libraries show about the GPU that they need. */
#ifndef SIM_PROGRAM_H
#define SIM_PROGRAM_H

#include "common/target.h"

/* The target to simulate when the user named none. */
struct target program_target(void);

/* Leaves a hint for each file that holds GPU code, but none for this target. */
void program_hint_at_missing_code(const struct target *target);

bool program_allocates_with_pitch(void);

#endif
