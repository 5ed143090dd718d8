#ifndef SIM_POOLS_H
#define SIM_POOLS_H

#include "common/hip_call.h"

/* For --check: a pool gives out a block that it has kept for any request that nearly fills it. This
 * makes the block's bounds those of the request. */
void fit_pool_block(struct hip_range request);

#endif
