#include "check/races/knowledge.h"

/* Addresses that share a slot share their news, which can only hide a race. */
static _Atomic record_id news_by_address[1 << 14];

/* No memory is at this address, so it can stand for the barrier of the grid. */
#define GRID_BARRIER_ADDRESS 0

void order_start_block(struct block_order *block, const struct group *group)
{
    if (!block->work || block->works_started != works_started ||
        block->work->kernel != group->kernel) {
        block->works_started = works_started;
        block->work = running_work(group->kernel);
        block->supply = (struct record_supply){0};
    }
    /* Only the last block along an axis can be smaller. */
    if (!(group->id[0] | group->id[1] | group->id[2]) || !block->work->block_size[0]) {
        block->work->first_site = site_of_thread(group, 0, 0);
        memcpy(block->work->block_size, group->size, sizeof group->size);
    }
    block->group = group;
    block->barriers = 0;
    block->has_stored = block->has_knowledge = false;
    memset(block->waves, 0, group->wave_count * sizeof *block->waves);
}

record_id start_segment(struct block_order *block, const struct wave *wave, uint64_t other_mark)
{
    struct wave_order *order = &block->waves[wave->index];
    const uint32_t *id = wave->group->id;
    return order->last_segment =
               add_record(block->work, &block->supply,
                          (struct record){.wave = (uint8_t)wave->index,
                                          .block_x = id[0],
                                          .block_y = id[1],
                                          .block_z = (uint16_t)id[2],
                                          .barriers = block->barriers,
                                          .completed_below = order->completed_below,
                                          .knowledge = order->seen,
                                          .other = other_mark});
}

static record_id add_to(struct block_order *block, record_id set, record_id news)
{
    return unite(block->work, &block->supply, set, news);
}

/* Each wave leaves with what all knew. */
static void pool_knowledge(struct block_order *block)
{
    struct wave_order *waves = block->waves;
    record_id seen = 0, acquired = 0;
    bool all_acquired = true;
    for (unsigned i = 0; i < block->group->wave_count; i++)
        all_acquired &= waves[i].seen == waves[i].acquired;
    for (unsigned i = 0; i < block->group->wave_count; i++) {
        if (i == 0 || waves[i].seen != waves[i - 1].seen)
            seen = add_to(block, seen, waves[i].seen);
        if (!all_acquired && (i == 0 || waves[i].acquired != waves[i - 1].acquired))
            acquired = add_to(block, acquired, waves[i].acquired);
    }
    for (unsigned i = 0; i < block->group->wave_count; i++) {
        waves[i].seen = seen;
        waves[i].acquired = all_acquired ? seen : acquired;
    }
}

void order_pass_barrier(struct block_order *block)
{
    block->barriers++;
    for (unsigned i = 0; i < block->group->wave_count; i++)
        block->waves[i].segment = 0;
    if (block->has_knowledge)
        pool_knowledge(block);
}

bool orders_accesses(const struct effects *effects)
{
    return effects->awaited & (1 << COUNTER_LOADS | 1 << COUNTER_STORES) || effects->invalidates ||
           effects->writes_back;
}

static bool completes_stores(const struct wave *wave, const struct wave_order *order,
                             const struct effects *effects)
{
    if (target_has(&wave->worker->gpu->target, STORE_COUNTER))
        return effects->awaited & 1 << COUNTER_STORES && effects->wait_allows[COUNTER_STORES] == 0;
    return effects->awaited & 1 << COUNTER_LOADS &&
           effects->wait_allows[COUNTER_LOADS] <= order->loads_since_store;
}

void order_follow_instruction(struct block_order *block, const struct wave *wave,
                              const struct effects *effects)
{
    struct wave_order *order = &block->waves[wave->index];
    if (order->has_pending_stores && completes_stores(wave, order, effects)) {
        order->completed_below = order->last_segment + 1;
        order->segment = 0;
        order->has_pending_stores = false;
        order->has_fenced = order->may_publish = true;
    }
    if (effects->invalidates || effects->writes_back)
        order->has_fenced = order->may_publish = true;
    if (effects->invalidates >= SCOPE_DEVICE)
        order->acquired = order->seen;
}

/* ROCm has one thread stand for its block here, and its fence comes before the barrier. */
void order_pass_grid_barrier(struct block_order *block, const struct wave *wave, bool leaves)
{
    struct wave_order *order = &block->waves[wave->index];
    if (leaves) {
        learn(block, wave, published_at(block, GRID_BARRIER_ADDRESS));
        order->acquired = order->seen;
    } else {
        block->barriers++;
        publish(block, GRID_BARRIER_ADDRESS, start_segment(block, wave, 0));
        block->barriers--;
    }
}

static _Atomic record_id *news_at(uint64_t address)
{
    return &news_by_address[(address / 4 ^ address >> 20) % LENGTH(news_by_address)];
}

static record_id if_current(const struct block_order *block, record_id news)
{
    return may_overlap(page_of(news), block->work) ? news : 0;
}

record_id published_at(const struct block_order *block, uint64_t address)
{
    return if_current(block, *news_at(address));
}

static bool ends_with(record_id set, record_id segment)
{
    const struct record_page *page = page_of(set);
    const struct record *record = page ? record_in(page, set) : NULL;
    return set == segment || (record && record->is_union && record->other == segment);
}

void publish(struct block_order *block, uint64_t address, record_id segment)
{
    _Atomic record_id *slot = news_at(address);
    for (record_id old = *slot; !ends_with(old, segment);) {
        record_id both = add_to(block, if_current(block, old), segment);
        if (!both || atomic_compare_exchange_weak(slot, &old, both))
            return;
    }
}

void learn(struct block_order *block, const struct wave *wave, record_id news)
{
    struct wave_order *order = &block->waves[wave->index];
    if (!news || news == order->last_learnt || ends_with(order->seen, news))
        return;
    order->last_learnt = news;
    order->seen = add_to(block, order->seen, news);
    order->segment = 0;
    block->has_knowledge = true;
}
