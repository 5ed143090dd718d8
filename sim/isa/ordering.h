#ifndef SIM_ORDERING_H
#define SIM_ORDERING_H

#include "isa/emit.h"

/* Claims an access's modifiers for the caches, and fills in its cache_bits and scope. */
void claim_cache_policy(struct emitter *e, struct access_type *access);

/* Notes which counters a wave has to wait on for an access. */
void note_counters(struct emitter *e, const struct access_type *access, bool has_result);
void note_shared_counter(struct emitter *e);
void note_scalar_counter(struct emitter *e);

#endif
