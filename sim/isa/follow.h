/* Lets an observer follow values through a wave's registers. That is slow, so a wave runs code
 * without it until the observer sets MODE_FOLLOWED. */
#ifndef SIM_FOLLOW_H
#define SIM_FOLLOW_H

#include "isa/emit.h"

/* The rule for an instruction of either ALU. The sizes of its operands are left to the caller. */
struct data_flow flow_of_operation(const char *name);

/* Adds the steps for that to the instruction whose own begin here. */
void follow_if_wanted(struct emitter *e, unsigned first_step);

#endif
