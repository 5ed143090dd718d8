/* One access to global memory as the race checker sees it, and the marks that it leaves. */
#ifndef SIM_TOUCH_H
#define SIM_TOUCH_H

#include "check/races/knowledge.h"
#include "check/races/marks.h"

enum deed {
    WRITE,
    /* A store that may be an atomic one. Before gfx94x both are the same instruction, so this goes
     * by what the wave has done before it. */
    SIGNAL,
    UPDATE, /* an atomic */
    /* An atomic that is meant to meet plain accesses: one that exchanges, compares or adds nothing.
     * Its loop starts with a plain read, or a plain store gives the lock back. */
    PROBE,
    READ,
};

struct touch {
    struct block_order *block;
    struct work *work;
    /* Both NULL for a copy. */
    const struct wave *wave;
    const struct access *access;
    enum deed deed;
    bool is_atomic_store; /* known to be, and not only possibly */
    bool has_polled;      /* the block has read the address by an atomic, or past the caches */
    record_id segment;
    unsigned instruction;

    /* What touch_range keeps from one call to the next. */
    struct mark_page *page;
    uint64_t page_address;
    bool holds_lock, has_reported;
    uint64_t settled_mark, other_mark;
    record_id other_segment;
};

/* The fields of a mark. Its low 32 bits are the segment. */
enum {
    INSTRUCTION_SHIFT = 32,
    LANE_SHIFT = 42, /* of the lane that would have the line's first byte */
    DEED_SHIFT = 48,
    HASH_SHIFT = 53, /* of the value written; 0 if unknown */
    HASH_BITS = 10,
};

/* One mark stands for many accesses that do not race with one another. These say that some of them
 * were not ordered with the one that it names. */
#define OTHER_WAVES (UINT64_C(1) << 50)
#define OTHER_BLOCKS (UINT64_C(1) << 51)
/* Its segment stands for an access from another queue too. */
#define OTHER_QUEUES (UINT64_C(1) << 52)
#define SETTLING_BITS (SPLIT_LINE | OTHER_WAVES | OTHER_BLOCKS | OTHER_QUEUES | UINT32_MAX)
#define WITHOUT_HASH ((UINT64_C(1) << HASH_SHIFT) - 1)

static inline enum deed deed_of(uint64_t mark)
{
    return bit_field(mark, DEED_SHIFT, 2);
}

static inline bool is_store(enum deed deed)
{
    return deed == WRITE || deed == SIGNAL;
}

/* How an earlier access stands to this one, before any knowledge counts. */
enum distance {
    EARLIER_WORK, /* or no access at all */
    SAME_WAVE,
    EARLIER_BARRIER,
    OTHER_WAVE,
    OTHER_BLOCK,
    OTHER_QUEUE,
};

INLINE enum distance distance_to(const struct touch *touch, uint64_t mark)
{
    const struct record_page *page = page_of((record_id)mark);
    if (!may_overlap(page, touch->work))
        return EARLIER_WORK;
    if (page->work != touch->work)
        return OTHER_QUEUE;
    if (!touch->wave)
        return SAME_WAVE;
    const struct record *segment = record_in(page, (record_id)mark);
    const uint32_t *id = touch->wave->group->id;
    if (segment->block_x != id[0] || segment->block_y != id[1] ||
        segment->block_z != (uint16_t)id[2])
        return OTHER_BLOCK;
    if (segment->barriers < touch->block->barriers)
        return EARLIER_BARRIER;
    return segment->wave == touch->wave->index ? SAME_WAVE : OTHER_WAVE;
}

static inline struct wave_order *order_of(const struct touch *touch)
{
    return &touch->block->waves[touch->wave ? touch->wave->index : 0];
}

/* An access from another queue, which this mark's segment has taken over. */
INLINE uint64_t other_behind(uint64_t mark)
{
    const struct record_page *page = mark & OTHER_QUEUES ? page_of((record_id)mark) : NULL;
    return page ? record_in(page, (record_id)mark)->other : 0;
}

INLINE uint64_t hash_of(const uint8_t *values, uint64_t size)
{
    uint32_t sum = 0;
    if (size < 4)
        sum = (values[0] | values[size - 1] << 8) * 0x9e3779b1U;
    for (uint32_t i = 0; i < size / 4; i++) {
        uint32_t word = ((const unaligned_word *)values)[i];
        sum += (word ^ word >> 15) * (0x9e3779b1U + i * 0xc2b2ae3aU);
    }
    return (uint64_t)MAX(sum >> (32 - HASH_BITS), 1) << HASH_SHIFT;
}

#endif
