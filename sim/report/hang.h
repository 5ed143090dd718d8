/* Says where the waves of a kernel stand that does not end. */
#ifndef SIM_HANG_H
#define SIM_HANG_H

#include <stdnoreturn.h>

#include "wave/group.h"

/* Each thread that runs groups calls this, with the first of its list. */
noreturn void report_timeout(const struct group *groups);

#endif
