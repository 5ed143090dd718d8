/* Checks shared memory for overruns, races between waves, and reads of what nothing wrote. */
#ifndef SIM_SHARED_H
#define SIM_SHARED_H

#include "isa/step.h"

void shared_check_start(struct group *group);
void shared_check_barrier(struct group *group);

/* These come before the access that they describe. */
step_function shared_check;
void shared_check_lane(struct wave *wave, const struct step *step, uint64_t lane, uint32_t address);

#endif
