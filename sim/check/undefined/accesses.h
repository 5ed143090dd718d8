/* Carries taints between registers and memory. */
#ifndef SIM_UNDEFINED_ACCESSES_H
#define SIM_UNDEFINED_ACCESSES_H

#include "wave/observer.h"

/* The state is a struct group_shadow. */
void follow_access(void *state, struct wave *wave, const struct access *access);

#endif
