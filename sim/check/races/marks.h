/* The shadow of global memory: a mark for the last write to each byte, and one for its readers.
 *
 * A line of 64 bytes has just one mark of each sort while it is accessed whole. It is split into
 * equal pieces, as small as its accesses need. */
#ifndef SIM_MARKS_H
#define SIM_MARKS_H

#include <sched.h>
#include <stdatomic.h>

#include "wave/lanes.h"

enum {
    LINE_LOG = 6,
    LINE_BYTES = 1 << LINE_LOG,
    MARK_PAGE_LOG = 12,
    LINES_PER_PAGE = 1 << (MARK_PAGE_LOG - LINE_LOG),
};

enum plane {
    WRITES,
    READS,
    PLANES,
};

/* A mark is any word with its top bit clear, and 0 for none. With it set, a line's word holds the
 * logarithm of its pieces' size, and where their marks are. */
#define SPLIT_LINE (UINT64_C(1) << 63)
#define PIECE_LOG_SHIFT 56

typedef _Atomic uint64_t mark_word;

/* Any thread may read a page at any time. A change needs the lock. */
struct mark_page {
    mark_word lines[PLANES][LINES_PER_PAGE];
    atomic_bool is_locked;
    struct mark_page *next_spare;
    struct pieces *all_pieces;
};

struct mark_page *mark_page_of(uint64_t address);

INLINE void lock_page(struct mark_page *page)
{
    while (atomic_exchange_explicit(&page->is_locked, true, memory_order_acquire))
        for (unsigned spins = 0; atomic_load_explicit(&page->is_locked, memory_order_relaxed);
             spins++)
            if (spins > 1000)
                sched_yield();
}

INLINE void unlock_page(struct mark_page *page)
{
    atomic_store_explicit(&page->is_locked, false, memory_order_release);
}

/* A line's marks, each for 1 << piece_log bytes. */
struct line_marks {
    mark_word *marks;
    unsigned piece_log;
};

INLINE mark_word *line_word(struct mark_page *page, enum plane plane, uint64_t address)
{
    return &page->lines[plane][address / LINE_BYTES % LINES_PER_PAGE];
}

INLINE struct line_marks marks_of_line(struct mark_page *page, enum plane plane, uint64_t address)
{
    mark_word *line = line_word(page, plane, address);
    uint64_t word = atomic_load_explicit(line, memory_order_acquire);
    if (!(word & SPLIT_LINE))
        return (struct line_marks){line, LINE_LOG};
    return (struct line_marks){(mark_word *)(word & ((UINT64_C(1) << PIECE_LOG_SHIFT) - 1)),
                               bit_field(word, PIECE_LOG_SHIFT, 3)};
}

/* Without the lock, a line may be split between marks_of_line and this. It then reads as unmarked.
 */
INLINE uint64_t read_mark(const mark_word *word)
{
    uint64_t mark = atomic_load_explicit(word, memory_order_acquire);
    return mark & SPLIT_LINE ? 0 : mark;
}

/* Each new piece gets the mark of the old, with only the bits of `kept`. Needs the lock. */
struct line_marks split_line(struct mark_page *page, enum plane plane, uint64_t address,
                             unsigned piece_log, uint64_t kept);

/* Forgets the pages that hold any part of a range. */
void marks_clear(uint64_t start, uint64_t size);
void marks_clear_all(void);

#endif
