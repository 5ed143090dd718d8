/* Who has accessed global memory, and what is known to have come before what.
 *
 * A segment is a stretch of one wave's work between two events that can order it. A wave's
 * knowledge is a set of segments whose stores or atomics it has seen. Such a segment passes on what
 * its wave had finished before it, what its block did before the last barrier, and its own
 * knowledge. */
#ifndef SIM_HISTORY_H
#define SIM_HISTORY_H

#include "check/order.h"
#include "report/site.h"

/* Names a record. 0 is none, and the empty set. Within a block, later records have higher ids. */
typedef uint32_t record_id;

struct record {
    bool is_union; /* of the two sets `knowledge` and `other`, and no segment */
    uint8_t wave;
    uint16_t block_z;
    uint32_t block_x, block_y;
    uint32_t barriers;         /* that the block had passed */
    record_id completed_below; /* the wave has waited for the stores of its earlier segments */
    record_id knowledge;
    uint64_t
        other; /* of a segment: the mark of an access from another queue that it stands for too */
};

enum {
    RECORDS_PER_PAGE = 64,
    RECORD_PAGES = 1 << 20,
    INSTRUCTION_SLOTS = 1024,
};

/* One launch or copy. */
struct work {
    struct ordering ordering;
    const struct kernel *kernel; /* only while it runs */
    bool is_copy;
    struct site first_site; /* stands for what all its sites have in common */
    uint32_t block_size[3];
    /* The instructions that marks can name: see instruction_slot. */
    _Atomic uint32_t instructions[INSTRUCTION_SLOTS];

    /* The rest is history.c's own. */
    struct record_page *pages;
    size_t page_count, listed_pages;
    uint64_t forgotten_at;
    struct work *next;
};

struct record_page {
    record_id first;
    struct work *work;
    struct record_page *next;
    struct record records[RECORDS_PER_PAGE];
};

/* Takes NULL for a copy. Old work is forgotten, and then counts as ordered before everything. */
struct work *work_start(const void *queue, const struct kernel *kernel);
void work_end(struct work *work);
struct work *running_work(const struct kernel *kernel);

/* Grows with each work_start. */
extern atomic_uint works_started;

/* Where one block takes its records from. */
struct record_supply {
    struct record_page *page;
    unsigned used;
};

/* Returns 0 if the work has used up its share. */
record_id add_record(struct work *work, struct record_supply *supply, struct record record);
record_id unite(struct work *work, struct record_supply *supply, record_id a, record_id b);

extern struct record_page *_Atomic record_pages[RECORD_PAGES];

/* NULL for no record, or a forgotten one. */
static inline const struct record_page *page_of(record_id id)
{
    const struct record_page *page = atomic_load_explicit(
        &record_pages[id / RECORDS_PER_PAGE % RECORD_PAGES], memory_order_acquire);
    return page && id - page->first < RECORDS_PER_PAGE ? page : NULL;
}

/* Whether the record can be of work that overlaps this one, or is this one. */
static inline bool may_overlap(const struct record_page *page, const struct work *work)
{
    return page &&
           (page->work == work || !happens_before(page->work->ordering.self, &work->ordering));
}

static inline const struct record *record_in(const struct record_page *page, record_id id)
{
    return &page->records[id - page->first];
}

static inline bool in_same_block(const struct record *a, const struct record *b)
{
    return a->block_x == b->block_x && a->block_y == b->block_y && a->block_z == b->block_z;
}

/* How much of a publishing wave's own work its segment passes on. */
enum coverage {
    COMPLETED_STORES, /* those that it had waited for */
    ALL_ISSUED,       /* enough for loads, and within a block */
};

/* Whether a wave of this work with this knowledge comes after a segment. True also where the
 * knowledge is too large to search. */
bool knowledge_covers(const struct work *work, record_id knowledge, record_id segment,
                      enum coverage coverage);

/* A number below INSTRUCTION_SLOTS for an instruction of this work, or 0 if there are too many. */
unsigned instruction_slot(struct work *work, uint64_t pc, unsigned bytes);
/* Takes the lane that would have had the first byte of the line, and the offset in that line. */
struct site site_of_segment(const struct record_page *page, record_id id, unsigned slot,
                            unsigned lane, unsigned offset);

#endif
