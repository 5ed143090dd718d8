/* Judges an access against the mark of an earlier one. */
#ifndef SIM_CONFLICT_H
#define SIM_CONFLICT_H

#include "check/races/touch.h"

/* Reports a race unless all that the mark stands for comes before the access. */
void require_order(struct touch *touch, uint64_t address, unsigned lane, uint64_t mark,
                   enum plane plane);

/* The mark for two accesses that need no order. */
uint64_t joined(struct touch *touch, uint64_t old, uint64_t own, enum plane plane);

/* For a store or an atomic that meets an earlier one. Returns the mark to leave. */
uint64_t mark_after_write(struct touch *touch, uint64_t address, uint64_t size, unsigned lane,
                          uint64_t old, uint64_t own, const uint8_t *values);

#endif
