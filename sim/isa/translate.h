/* Turns instructions into steps. */
#ifndef SIM_TRANSLATE_H
#define SIM_TRANSLATE_H

#include "isa/code.h"
#include "isa/emit.h"

/* Translates a run of instructions, up to the first that never falls through. */
block_translator translate_block;

/* Sets e->effects, and e->refusal if the instruction cannot be run. */
void translate_instruction(struct emitter *e, const struct disassembly *disassembly);

#endif
