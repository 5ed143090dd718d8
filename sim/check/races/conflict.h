/* Holds one access to global memory against the marks of earlier ones, and leaves its own. */
#ifndef SIM_CONFLICT_H
#define SIM_CONFLICT_H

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

/* Takes bytes that neighbouring lanes access, starting with this lane, and for a store their
 * values. */
void touch_range(struct touch *touch, uint64_t address, uint64_t size, unsigned lane,
                 const uint8_t *values);
void touch_end(struct touch *touch);

/* The segment of the store that an address holds, if it may overlap this work. */
record_id storing_segment(const struct work *work, uint64_t address);
bool wave_has_read(struct block_order *block, const struct wave *wave, uint64_t address);

#endif
