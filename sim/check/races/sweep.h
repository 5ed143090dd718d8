/* Walks over the lines that an access touches, has conflicts judged, and leaves its marks. */
#ifndef SIM_SWEEP_H
#define SIM_SWEEP_H

#include "check/races/touch.h"

/* Takes bytes that neighbouring lanes access, starting with this lane, and for a store their
 * values. */
void touch_range(struct touch *touch, uint64_t address, uint64_t size, unsigned lane,
                 const uint8_t *values);
void touch_end(struct touch *touch);

/* The segment of the store that an address holds, if it may overlap this work. */
record_id storing_segment(const struct work *work, uint64_t address);
bool wave_has_read(struct block_order *block, const struct wave *wave, uint64_t address);

#endif
