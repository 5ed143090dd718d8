/* Races in global memory: between waves, blocks, streams, copies and GPUs. This file says what each
 * access counts as. conflict.c judges it, with what knowledge.c knows of the order. */
#include "check/races/collision.h"
#include "check/races/sweep.h"

enum {
    POLLED_BITS = 4096,
};

struct block_state {
    struct block_order order;
    /* A bit for each address that the block has read by an atomic or past the caches, by hash. */
    uint64_t polled[POLLED_BITS / 64];
    bool has_polled;
    /* The addresses of such an access that is under way. */
    uint64_t polling[MAX_LANES];
    unsigned polling_count;
};

static unsigned polled_bit(uint64_t address)
{
    return (unsigned)(address * UINT64_C(0x9e3779b97f4a7c15) >> 52);
}

static void start_block(void *state, const struct group *group)
{
    struct block_state *block = state;
    order_start_block(&block->order, group);
    if (block->has_polled)
        memset(block->polled, 0, sizeof block->polled);
    block->has_polled = false;
    block->polling_count = 0;
}

static void note_polling(struct block_state *block, const struct access *access)
{
    block->has_polled = true;
    block->polling_count = 0;
    FOR_LANES_IN (access->lanes, lane) {
        uint64_t address = access_address(access, lane);
        add_registers(block->polled, polled_bit(address), 1);
        if (block->polling_count == 0 || block->polling[block->polling_count - 1] != address)
            block->polling[block->polling_count++] = address;
    }
}

/* Not before the access: what it reads may be published in between. */
static void learn_from_polling(void *state, struct wave *wave)
{
    struct block_state *block = state;
    struct block_order *order = &block->order;
    for (unsigned i = 0; i < block->polling_count; i++) {
        record_id store = storing_segment(order->work, block->polling[i]);
        if (store != order->waves[wave->index].last_segment)
            learn(order, wave, store);
        learn(order, wave, published_at(order, block->polling[i]));
    }
    block->polling_count = 0;
}

static void gather_values(const struct access *access, unsigned first, unsigned count,
                          uint8_t *values)
{
    for (unsigned lane = first; lane < first + count; lane++, values += access->bytes) {
        if (access->bytes < 4)
            memcpy(values, &access->data[lane], 2);
        for (unsigned word = 0; word < access->bytes / 4; word++)
            memcpy(values + 4 * word, &access->data[word * MAX_LANES + lane], 4);
    }
}

/* How many lanes from this one on are active, and have addresses this far apart. */
INLINE unsigned count_spaced(const struct access *access, unsigned first, uint32_t stride)
{
    const uint32_t *low = access->low, *high = access->high;
    unsigned end = first + 1;
    for (uint32_t next = low[first] + stride; has_lane(access->lanes, end) && low[end] == next &&
                                              high[end] == high[first] && next >= low[first];) {
        bool takes_run =
            end % RUN <= 1 && has_whole_run(access->lanes, end - end % RUN) &&
            is_evenly_spaced(low + end - end % RUN, high + end - end % RUN, true, stride);
        unsigned step = takes_run ? RUN - end % RUN : 1;
        end += step;
        next += step * stride;
    }
    return end - first;
}

VECTORISED static void touch_lanes(struct touch *touch, bool one_by_one,
                                   const struct block_state *block)
{
    const struct access *access = touch->access;
    enum deed deed = touch->deed;
    for (uint64_t left = access->lanes; left;) {
        unsigned lane = (unsigned)__builtin_ctzll(left);
        unsigned count = one_by_one ? 1 : count_spaced(access, lane, access->bytes);
        uint64_t address = access_address(access, lane);
        uint8_t gathered[MAX_LANES * 16 + 1];
        const uint8_t *values = NULL;
        if (access->type->direction == STORE) {
            values = access->bytes == 4 ? (const uint8_t *)&access->data[lane] : gathered;
            if (access->bytes != 4)
                gather_values(access, lane, count, gathered);
            touch->has_polled = one_by_one && has_register(block->polled, polled_bit(address));
            touch->deed = touch->has_polled ? SIGNAL : deed;
        } else if (deed == UPDATE) {
            bool is_zero =
                !access->data[lane] && (access->bytes == 4 || !access->data[MAX_LANES + lane]);
            touch->deed = is_zero ? PROBE : UPDATE;
        }
        touch_range(touch, address, (uint64_t)count * access->bytes, lane, values);
        if (count == 1 && touch->deed != PROBE)
            count = count_spaced(access, lane, 0);
        left &= ~(UINT64_MAX >> (MAX_LANES - count) << lane);
    }
    touch_end(touch);
}

static bool stores_to_polled(const struct block_state *block, const struct access *access)
{
    FOR_LANES_IN (block->has_polled ? access->lanes : 0, lane)
        if (has_register(block->polled, polled_bit(access_address(access, lane))))
            return true;
    return false;
}

static void check_store(struct block_state *block, struct touch *touch)
{
    const struct access *access = touch->access;
    struct wave_order *order = &block->order.waves[touch->wave->index];
    int lane = check_colliding_lanes(touch->wave, access);
    if (lane >= 0) {
        uint64_t address = access_address(access, (uint64_t)lane);
        const uint8_t *memory =
            memory_host_pointer(touch->wave->worker->gpu, address, access->bytes, false);
        if (memory && store_changes(access, (uint64_t)lane, memory) &&
            wave_has_read(&block->order, touch->wave, address))
            report_lost_update(touch->wave, access, lane);
    }

    touch->is_atomic_store = access->type->scope > SCOPE_WAVE;
    touch->deed = touch->is_atomic_store || order->has_fenced ? SIGNAL : WRITE;
    touch_lanes(touch, stores_to_polled(block, access), block);
    order->has_fenced = false;
    order->loads_since_store = 0;
    order->has_pending_stores = block->order.has_stored = true;
}

static void check_atomic(struct block_state *block, struct touch *touch)
{
    const struct access *access = touch->access;
    touch->deed = access->type->atomic_kind == ATOMIC_UPDATE ? UPDATE : PROBE;
    if (has_news(&block->order, touch->wave))
        FOR_LANES_IN (access->lanes, lane)
            publish(&block->order, access_address(access, lane), touch->segment);
    touch_lanes(touch, true, block);
    if (access->result_register >= 0)
        note_polling(block, access);
}

static void check_access(void *state, struct wave *wave, const struct access *access)
{
    struct block_state *block = state;
    const struct access_type *type = access->type;
    block->order.waves[wave->index].loads_since_store += !type->is_scalar;
    /* A load past the caches is how one waits for a flag, so it races with nothing. */
    if (type->direction == LOAD && type->scope > SCOPE_WAVE &&
        !(type->cache_bits & (CACHE_SLC | CACHE_NT))) {
        note_polling(block, access);
        return;
    }

    struct touch touch = {.block = &block->order,
                          .work = block->order.work,
                          .wave = wave,
                          .access = access,
                          .deed = READ,
                          .segment = current_segment(&block->order, wave),
                          .instruction =
                              instruction_slot(block->order.work, access->pc, access->bytes)};
    if (!touch.segment)
        return;
    if (type->direction == STORE)
        check_store(block, &touch);
    else if (type->direction == ATOMIC)
        check_atomic(block, &touch);
    else
        touch_lanes(&touch, false, block);
}

/* A rectangle comes row by row, and each row as new work would crowd out the history. */
static bool continues_copy(const struct block_order *last, const struct copy *copy)
{
    struct ordering ordering;
    if (!last->work || last->works_started != works_started)
        return false;
    order_of_current(copy->queue, &ordering);
    return ordering.self.time == last->work->ordering.self.time;
}

static void check_copy(const struct copy *copy)
{
    static _Thread_local struct block_order order;
    static _Thread_local record_id segment;
    bool is_new = !continues_copy(&order, copy);
    if (is_new) {
        order.work = work_start(copy->queue, NULL);
        order.works_started = works_started;
        order.supply = (struct record_supply){0};
        segment = add_record(order.work, &order.supply, (struct record){0});
    }
    struct touch touch = {.block = &order, .work = order.work, .deed = READ, .segment = segment};
    if (copy->from)
        touch_range(&touch, copy->from, copy->bytes, 0, NULL);
    touch.deed = WRITE;
    touch_range(&touch, copy->to, copy->bytes, 0, NULL);
    touch_end(&touch);
    if (is_new)
        work_end(order.work);
}

static void start_launch(const void *queue, const struct kernel *kernel)
{
    work_start(queue, kernel);
}

static void end_launch(const void *queue, const struct kernel *kernel)
{
    (void)queue;
    work_end(running_work(kernel));
}

static void pass_barrier(void *state, const struct group *group)
{
    (void)group;
    order_pass_barrier(state);
}

static void follow_instruction(void *state, struct wave *wave, const struct effects *effects)
{
    order_follow_instruction(state, wave, effects);
}

static void pass_grid_barrier(void *state, struct wave *wave, bool leaves)
{
    order_pass_grid_barrier(state, wave, leaves);
}

static void clear_allocation(void *pointer, size_t size)
{
    marks_clear((uintptr_t)pointer, size);
}

static bool clear_freed(void *pointer, release_function *release)
{
    (void)release;
    struct allocation allocation;
    if (memory_allocation_at((uintptr_t)pointer, &allocation) &&
        allocation.start == (uintptr_t)pointer)
        marks_clear(allocation.start, allocation.size);
    return false;
}

static bool is_wanted(void)
{
    return checks_for(CHECK_RACES);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct block_state),
    .group_start = start_block,
    .barrier = pass_barrier,
    .instruction = follow_instruction,
    .wants_instruction = orders_accesses,
    .access = check_access,
    .spaces = 1 << GLOBAL,
    .after_coherent_access = learn_from_polling,
    .grid_barrier = pass_grid_barrier,
    .launch = start_launch,
    .launch_end = end_launch,
    .copy = check_copy,
    .allocation = clear_allocation,
    .free = clear_freed,
};
