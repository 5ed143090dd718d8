#include "check/races/sweep.h"

#include "check/races/conflict.h"

void touch_end(struct touch *touch)
{
    if (touch->holds_lock)
        unlock_page(touch->page);
    touch->holds_lock = false;
}

/* These take a range within one line. */

#define FOR_PIECES(line, address, size)                                                            \
    for (mark_word *piece = (line).marks + ((address) % LINE_BYTES >> (line).piece_log),           \
                   *last =                                                                         \
                       (line).marks + (((address) + (size)-1) % LINE_BYTES >> (line).piece_log);   \
         piece <= last; piece++)

/* Whether marks already stand for this access, because many blocks have done the same. Memory that
 * all blocks read or add to would otherwise have them queue for its lock. */
INLINE bool is_marked_already(const struct touch *touch, uint64_t address, uint64_t size)
{
    enum plane own = touch->deed == READ ? READS : WRITES;
    struct line_marks line = marks_of_line(touch->page, own, address);
    FOR_PIECES (line, address, size) {
        uint64_t mark = read_mark(piece);
        const struct record_page *page = mark & OTHER_BLOCKS ? page_of((record_id)mark) : NULL;
        if (!page || page->work != touch->work || (own == WRITES && deed_of(mark) != touch->deed))
            return false;
    }
    line = marks_of_line(touch->page, own == READS ? WRITES : READS, address);
    FOR_PIECES (line, address, size) {
        uint64_t mark = read_mark(piece);
        if (mark && (distance_to(touch, mark) != EARLIER_WORK || other_behind(mark)))
            return false;
    }
    return true;
}

INLINE uint64_t address_of_piece(struct line_marks line, const mark_word *piece, uint64_t address)
{
    return MAX(address,
               address - address % LINE_BYTES + ((uint64_t)(piece - line.marks) << line.piece_log));
}

struct range {
    uint64_t address, size;
    unsigned lane_at_start, lane_bytes; /* the lane that would have the line's first byte */
    const uint8_t *values;
};

INLINE unsigned lane_of(const struct range *range, uint64_t address)
{
    return (range->lane_at_start + (unsigned)(address % LINE_BYTES) / range->lane_bytes) %
           MAX_LANES;
}

INLINE uint64_t own_mark(const struct touch *touch, const struct range *range)
{
    return touch->segment | (uint64_t)touch->instruction << INSTRUCTION_SHIFT |
           (uint64_t)range->lane_at_start << LANE_SHIFT |
           (uint64_t)(touch->deed % READ) << DEED_SHIFT;
}

INLINE void check_other_plane(struct touch *touch, const struct range *range)
{
    enum plane plane = touch->deed == READ ? WRITES : READS;
    struct line_marks line = marks_of_line(touch->page, plane, range->address);
    uint64_t checked = 0;
    FOR_PIECES (line, range->address, range->size) {
        uint64_t mark = read_mark(piece);
        if (!mark || (plane == WRITES && deed_of(mark) == PROBE))
            continue;
        enum distance distance = distance_to(touch, mark);
        uint64_t address = address_of_piece(line, piece, range->address);
        bool is_plain =
            distance < OTHER_WAVE && !(mark & (OTHER_BLOCKS | OTHER_WAVES)) && !other_behind(mark);
        /* Blocks that store one value may each read it back. */
        bool is_own_value = plane == WRITES && is_store(deed_of(mark)) && distance < OTHER_WAVE;
        if (!is_plain && !is_own_value && (mark & WITHOUT_HASH) != checked)
            require_order(touch, address, lane_of(range, address), mark, plane);
        checked = mark & WITHOUT_HASH;
        /* Old readers must not stand in for those that come after this write. */
        if (plane == READS && mark & (OTHER_BLOCKS | OTHER_WAVES) &&
            (range->address | range->size) % (1U << line.piece_log) == 0)
            atomic_store_explicit(piece, 0, memory_order_release);
    }
}

INLINE void leave_marks(struct touch *touch, const struct range *range)
{
    enum plane plane = touch->deed == READ ? READS : WRITES;
    struct line_marks line = marks_of_line(touch->page, plane, range->address);
    unsigned needed_log = (unsigned)__builtin_ctzll(range->address | range->size);
    if (needed_log < line.piece_log)
        line = split_line(touch->page, plane, range->address, needed_log, WITHOUT_HASH);

    uint64_t own = own_mark(touch, range);
    uint64_t size = UINT64_C(1) << line.piece_log, last_old = 0, mark = own;
    FOR_PIECES (line, range->address, range->size) {
        uint64_t old = read_mark(piece), address = address_of_piece(line, piece, range->address);
        const uint8_t *values = range->values ? range->values + (address - range->address) : NULL;
        if (plane == WRITES) {
            mark = values ? own | hash_of(values, size) : own;
            if (old)
                mark = mark_after_write(touch, address, size, lane_of(range, address), old, mark,
                                        values);
        } else if (old != last_old) {
            mark = old ? joined(touch, old, own, READS) : own;
        }
        last_old = old;
        atomic_store_explicit(piece, mark, memory_order_release);
    }
}

/* Whether a mark can simply be replaced: all that it stands for comes before this access. */
INLINE bool is_settled(struct touch *touch, uint64_t mark)
{
    if (!mark || (mark & SETTLING_BITS) == touch->settled_mark)
        return true;
    enum distance distance =
        mark & (SPLIT_LINE | OTHER_QUEUES) ? OTHER_QUEUE : distance_to(touch, mark);
    if (distance >= OTHER_WAVE || (distance != EARLIER_WORK && mark & (OTHER_BLOCKS | OTHER_WAVES)))
        return false;
    touch->settled_mark = mark & SETTLING_BITS;
    return true;
}

/* The usual case, a whole line with nothing to settle. Returns false, with no harm done, in any
 * other. */
INLINE bool mark_settled_line(struct touch *touch, const struct range *range)
{
    mark_word *write = line_word(touch->page, WRITES, range->address),
              *read = line_word(touch->page, READS, range->address);
    if (range->size != LINE_BYTES ||
        !is_settled(touch, atomic_load_explicit(write, memory_order_relaxed)) ||
        !is_settled(touch, atomic_load_explicit(read, memory_order_relaxed)))
        return false;
    uint64_t mark =
        own_mark(touch, range) | (range->values ? hash_of(range->values, LINE_BYTES) : 0);
    atomic_store_explicit(touch->deed == READ ? read : write, mark, memory_order_release);
    return true;
}

VECTORISED static void touch_lines(struct touch *touch, uint64_t address, uint64_t size,
                                   unsigned lane, const uint8_t *values)
{
    struct range range = {.lane_bytes = touch->access ? touch->access->bytes : LINE_BYTES};
    for (uint64_t done = 0; done < size; done += range.size) {
        range.address = address + done;
        range.size = MIN(size - done, LINE_BYTES - range.address % LINE_BYTES);
        range.values = values ? values + done : NULL;
        if (!touch->page ||
            range.address >> MARK_PAGE_LOG != touch->page_address >> MARK_PAGE_LOG) {
            touch_end(touch);
            touch->page = mark_page_of(touch->page_address = range.address);
        }
        if (!is_store(touch->deed) && is_marked_already(touch, range.address, range.size))
            continue;

        if (!touch->holds_lock)
            lock_page(touch->page);
        touch->holds_lock = true;
        range.lane_at_start = (lane + (unsigned)done / range.lane_bytes -
                               (unsigned)(range.address % LINE_BYTES) / range.lane_bytes) %
                              MAX_LANES;
        if (mark_settled_line(touch, &range))
            continue;
        if (touch->deed != PROBE)
            check_other_plane(touch, &range);
        leave_marks(touch, &range);
    }
}

void touch_range(struct touch *touch, uint64_t address, uint64_t size, unsigned lane,
                 const uint8_t *values)
{
    touch_lines(touch, address, size, lane, values);
}

static uint64_t mark_at(enum plane plane, uint64_t address)
{
    struct mark_page *page = mark_page_of(address);
    lock_page(page);
    struct line_marks line = marks_of_line(page, plane, address);
    uint64_t mark = read_mark(&line.marks[address % LINE_BYTES >> line.piece_log]);
    unlock_page(page);
    return mark;
}

record_id storing_segment(const struct work *work, uint64_t address)
{
    uint64_t mark = mark_at(WRITES, address);
    return is_store(deed_of(mark)) && may_overlap(page_of((record_id)mark), work) ? (record_id)mark
                                                                                  : 0;
}

bool wave_has_read(struct block_order *block, const struct wave *wave, uint64_t address)
{
    struct touch touch = {.block = block, .work = block->work, .wave = wave};
    return distance_to(&touch, mark_at(READS, address)) == SAME_WAVE;
}
