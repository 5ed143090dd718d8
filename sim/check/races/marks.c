/* Nothing here is ever freed, only used again for the same purpose. So a kernel that goes on using
 * a freed buffer cannot crash the checker. */
#include "check/races/marks.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/fatal.h"

/* Addresses have 48 bits, and lead to a page through three tables. */
enum {
    TABLE_LOG = 12,
    TABLE_SLOTS = 1 << TABLE_LOG,
    TABLE_LEVELS = 3,
};

struct table {
    void *_Atomic slots[TABLE_SLOTS];
};

struct pieces {
    struct pieces *next; /* of the same page, or among the spare ones */
    unsigned piece_log;
    mark_word marks[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table root;
static struct mark_page *spare_pages;
static struct pieces *_Atomic spare_pieces[LINE_LOG];

static unsigned slot_in(unsigned level, uint64_t address)
{
    return bit_field(address, MARK_PAGE_LOG + level * TABLE_LOG, TABLE_LOG);
}

__attribute__((noinline)) static void *fill_slot(void *_Atomic *slot, bool is_page)
{
    pthread_mutex_lock(&lock);
    if (!*slot && is_page && spare_pages) {
        *slot = spare_pages;
        spare_pages = spare_pages->next_spare;
    } else if (!*slot) {
        *slot = must(calloc(1, is_page ? sizeof(struct mark_page) : sizeof(struct table)));
    }
    void *filled = *slot;
    pthread_mutex_unlock(&lock);
    return filled;
}

struct mark_page *mark_page_of(uint64_t address)
{
    void *node = &root;
    for (unsigned level = TABLE_LEVELS; level-- > 0;) {
        void *_Atomic *slot = &((struct table *)node)->slots[slot_in(level, address)];
        node = atomic_load_explicit(slot, memory_order_acquire);
        if (!node)
            node = fill_slot(slot, level == 0);
    }
    return node;
}

static struct pieces *take_pieces(unsigned piece_log)
{
    struct pieces *pieces = NULL;
    if (spare_pieces[piece_log]) {
        pthread_mutex_lock(&lock);
        if ((pieces = spare_pieces[piece_log]))
            spare_pieces[piece_log] = pieces->next;
        pthread_mutex_unlock(&lock);
    }
    if (!pieces)
        pieces = must(malloc(sizeof *pieces + (LINE_BYTES >> piece_log) * sizeof(mark_word)));
    pieces->piece_log = piece_log;
    return pieces;
}

/* The coarser pieces stay with the page, since another thread may be reading them. */
struct line_marks split_line(struct mark_page *page, enum plane plane, uint64_t address,
                             unsigned piece_log, uint64_t kept)
{
    struct line_marks old = marks_of_line(page, plane, address);
    struct pieces *pieces = take_pieces(piece_log);
    for (unsigned i = 0; i < (unsigned)LINE_BYTES >> piece_log; i++)
        atomic_init(&pieces->marks[i],
                    read_mark(&old.marks[i >> (old.piece_log - piece_log)]) & kept);
    pieces->next = page->all_pieces;
    page->all_pieces = pieces;
    atomic_store_explicit(line_word(page, plane, address),
                          SPLIT_LINE | (uint64_t)piece_log << PIECE_LOG_SHIFT |
                              (uintptr_t)pieces->marks,
                          memory_order_release);
    return (struct line_marks){pieces->marks, piece_log};
}

static void recycle(struct mark_page *page)
{
    lock_page(page);
    struct pieces *pieces = page->all_pieces;
    page->all_pieces = NULL;
    memset(page->lines, 0, sizeof page->lines);
    unlock_page(page);

    pthread_mutex_lock(&lock);
    for (struct pieces *next; pieces; pieces = next) {
        next = pieces->next;
        pieces->next = spare_pieces[pieces->piece_log];
        spare_pieces[pieces->piece_log] = pieces;
    }
    page->next_spare = spare_pages;
    spare_pages = page;
    pthread_mutex_unlock(&lock);
}

static void clear_below(struct table *table, unsigned level, uint64_t first, uint64_t last)
{
    uint64_t span = UINT64_C(1) << (MARK_PAGE_LOG + level * TABLE_LOG);
    for (uint64_t start = first; start <= last; start = (start | (span - 1)) + 1) {
        void *_Atomic *slot = &table->slots[slot_in(level, start)];
        void *below = level > 0 || !*slot ? *slot : atomic_exchange(slot, NULL);
        if (below && level > 0)
            clear_below(below, level - 1, start, MIN(last, start | (span - 1)));
        else if (below)
            recycle(below);
    }
}

void marks_clear(uint64_t start, uint64_t size)
{
    if (size > 0)
        clear_below(&root, TABLE_LEVELS - 1, start, start + size - 1);
}

void marks_clear_all(void)
{
    marks_clear(0, UINT64_C(1) << (MARK_PAGE_LOG + TABLE_LEVELS * TABLE_LOG));
}
