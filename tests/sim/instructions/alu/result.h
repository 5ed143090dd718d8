/* From a lane's sources to its result: float modes, rounding, saturation and output modifiers. */
#ifndef TEST_RESULT_H
#define TEST_RESULT_H

#include "form.h"

/* The sources are bits of their own type's width. The flag goes in and out. Where more than one
 * result is right and `seen` is one of them, that is returned. */
uint64_t lane_result(const struct form *form, uint32_t mode, unsigned index,
                     const uint64_t sources[3], bool *flag, uint64_t seen);

#endif
