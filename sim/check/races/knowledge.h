/* Follows how the waves of a block order their accesses with others: by barriers, waits, atomics,
 * loads that bypass the caches, and invalidations. The machine code is all there is to go by, so
 * the rules are those of the memory model in LLVM's "User Guide for AMDGPU Backend". */
#ifndef SIM_KNOWLEDGE_H
#define SIM_KNOWLEDGE_H

#include "check/races/history.h"
#include "wave/observer.h"

struct wave_order {
    record_id segment; /* 0 until its next access, after anything that ends a segment */
    record_id last_segment, completed_below;
    /* What it has seen published, and the part of that which its caches can no longer hide. */
    record_id seen, acquired;
    record_id last_learnt;
    /* Its loads since its last store, which a wait for that store may leave under way. */
    uint32_t loads_since_store;
    bool has_pending_stores;
    bool has_fenced;  /* since its last store */
    bool may_publish; /* it has finished a store, or run a fence */
};

struct block_order {
    struct work *work;
    struct record_supply supply;
    unsigned works_started;
    const struct group *group;
    uint32_t barriers;
    bool has_stored, has_knowledge;
    struct wave_order waves[MAX_GROUP_WAVES];
};

void order_start_block(struct block_order *block, const struct group *group);
void order_pass_barrier(struct block_order *block);
bool orders_accesses(const struct effects *effects);
void order_follow_instruction(struct block_order *block, const struct wave *wave,
                              const struct effects *effects);
void order_pass_grid_barrier(struct block_order *block, const struct wave *wave, bool leaves);

/* A new segment of this wave, which stands for the marked access too if there is one. */
record_id start_segment(struct block_order *block, const struct wave *wave, uint64_t other_mark);

static inline record_id current_segment(struct block_order *block, const struct wave *wave)
{
    struct wave_order *order = &block->waves[wave->index];
    if (!order->segment)
        order->segment = start_segment(block, wave, 0);
    return order->segment;
}

/* Whether an atomic of this wave would pass anything on. */
static inline bool has_news(const struct block_order *block, const struct wave *wave)
{
    const struct wave_order *order = &block->waves[wave->index];
    return order->may_publish || order->seen || (block->barriers && block->has_stored) ||
           order->has_pending_stores;
}

/* Leaves a segment for whoever later reads this address by an atomic or past the caches. */
void publish(struct block_order *block, uint64_t address, record_id segment);
record_id published_at(const struct block_order *block, uint64_t address);
void learn(struct block_order *block, const struct wave *wave, record_id news);

#endif
