#include "driver/pools.h"

#include "machine/memory.h"
#include "queues/queue.h"

static bool is_never_excused(const void *queue)
{
    (void)queue;
    return false;
}

void fit_pool_block(struct hip_range request)
{
    struct allocation block;
    if (!request.bytes || !memory_allocation_at(request.address, &block) ||
        block.start != request.address || block.size == request.bytes)
        return;

    /* Work that is still queued may use the block as it was. */
    queues_settle(is_never_excused, is_never_excused);
    if (request.bytes > block.size || queues_are_idle()) {
        memory_set_exact_size(request.address, request.bytes);
        memory_generation++;
    }
}
