#include "check/races/conflict.h"

#include "common/clock.h"
#include "report/finding.h"
#include "report/symbols.h"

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

static enum deed deed_of(uint64_t mark)
{
    return bit_field(mark, DEED_SHIFT, 2);
}

static bool is_store(enum deed deed)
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

static struct wave_order *order_of(const struct touch *touch)
{
    static _Thread_local struct wave_order none;
    return touch->wave ? &touch->block->waves[touch->wave->index] : &none;
}

static bool is_known(const struct touch *touch, record_id knowledge, uint64_t mark,
                     enum coverage coverage)
{
    /* Neighbouring bytes mostly ask the same. */
    static _Thread_local struct {
        record_id knowledge, segment;
        enum coverage coverage;
        unsigned works_started;
        bool answer;
    } last;
    if (!knowledge)
        return false;
    if (last.knowledge != knowledge || last.segment != (record_id)mark ||
        last.coverage != coverage || last.works_started != works_started)
        last =
            (__typeof__(last)){knowledge, (record_id)mark, coverage, works_started,
                               knowledge_covers(touch->work, knowledge, (record_id)mark, coverage)};
    return last.answer;
}

/* The waves of a block share a cache, so between them neither a wait nor an invalidation is needed.
 */
static bool comes_after(const struct touch *touch, uint64_t mark, enum plane plane,
                        enum distance distance)
{
    const struct wave_order *order = order_of(touch);
    bool is_near = distance == OTHER_WAVE;
    if (!touch->segment) /* too much has happened to keep track */
        return true;
    return is_known(touch, touch->deed == READ && !is_near ? order->acquired : order->seen, mark,
                    plane == READS || is_near ? ALL_ISSUED : COMPLETED_STORES);
}

static const char *cure_for(const struct touch *touch, uint64_t mark, enum distance distance)
{
    const struct wave_order *order = order_of(touch);
    if (distance == OTHER_WAVE)
        return "put __syncthreads() between the two, or use atomics for both";
    if (is_known(touch, order->seen, mark, COMPLETED_STORES))
        return "put __threadfence() after the wait for the flag or lock";
    if (is_known(touch, order->seen, mark, ALL_ISSUED))
        return "put __threadfence() between the write and the flag or lock that announces it";
    if (distance == OTHER_QUEUE)
        return "use one stream for both, or order them with hipStreamWaitEvent or hipStreamSynchronize";
    return "use atomics for both, or two launches; a flag or lock needs __threadfence() on both sides";
}

static void report_race(struct touch *touch, uint64_t address, unsigned lane, uint64_t mark,
                        enum plane plane, enum distance distance, bool is_marked_access)
{
    static const char *const parties[] = {[OTHER_WAVE] = "another wave of the block",
                                          [OTHER_BLOCK] = "another block",
                                          [OTHER_QUEUE] = "a kernel in another stream"};
    const struct record_page *page = page_of((record_id)mark);
    if (touch->has_reported || !page)
        return;
    touch->has_reported = true;
    if (distance != OTHER_QUEUE && is_runtime_kernel(touch->work->kernel->entry))
        return;

    struct site site, other;
    struct finding finding = {.check = CHECK_RACES,
                              .has_address = true,
                              .space = GLOBAL,
                              .address = address,
                              .other_role = plane == READS ? "read" : "written",
                              .cure = cure_for(touch, mark, distance)};
    if (touch->wave) {
        site = site_of(touch->wave, touch->access->pc, (int)lane);
        finding.site = &site;
    }
    if (!page->work->is_copy) {
        other = site_of_segment(page, (record_id)mark, bit_field(mark, INSTRUCTION_SHIFT, 10),
                                bit_field(mark, LANE_SHIFT, 6), address % LINE_BYTES);
        finding.other_site = &other;
    }
    if (!is_marked_access)
        finding.other_role = plane == READS ? "read, for example," : "written, for example,";

    const char *party = page->work->is_copy ? "a copy in another stream" : parties[distance];
    const char *deed = plane == READS            ? "reads"
                       : is_store(deed_of(mark)) ? "writes"
                                                 : "changes by an atomic";
    if (touch->wave)
        report_finding(
            &finding,
            "race: %s of %u bytes at 0x%jx in global memory\n    which %s %s, with nothing to order the two",
            access_verb(touch->access->type), touch->access->bytes, (uintmax_t)address, party,
            deed);
    else
        report_finding(
            &finding,
            "race: a copy %s global memory at 0x%jx\n    which %s %s, with nothing to order the two",
            touch->deed == READ ? "reads" : "writes", (uintmax_t)address, party, deed);
}

/* An access from another queue, which this mark's segment has taken over. */
INLINE uint64_t other_behind(uint64_t mark)
{
    const struct record_page *page = mark & OTHER_QUEUES ? page_of((record_id)mark) : NULL;
    return page ? record_in(page, (record_id)mark)->other : 0;
}

/* Takes a mark whose deed cannot share an address with this one's, unless the two are ordered. */
INLINE void require_order(struct touch *touch, uint64_t address, unsigned lane, uint64_t mark,
                          enum plane plane)
{
    for (; mark; mark = other_behind(mark)) {
        enum distance distance = distance_to(touch, mark);
        if (distance >= OTHER_WAVE && !comes_after(touch, mark, plane, distance))
            report_race(touch, address, lane, mark, plane, distance, true);
        else if (distance == EARLIER_WORK || order_of(touch)->seen)
            continue;
        else if (mark & OTHER_BLOCKS || (mark & OTHER_WAVES && distance == SAME_WAVE))
            report_race(touch, address, lane, mark, plane,
                        mark & OTHER_BLOCKS ? OTHER_BLOCK : OTHER_WAVE, false);
    }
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

/* Memory may not yet hold what another core is about to store, so the hash is the better witness.
 */
static bool stores_the_same(const struct touch *touch, uint64_t address, uint64_t size,
                            uint64_t old, const uint8_t *values)
{
    if (!values)
        return false;
    if (old & ~WITHOUT_HASH)
        return (old & ~WITHOUT_HASH) == hash_of(values, size);
    const void *memory = memory_host_pointer(touch->wave->worker->gpu, address, size, false);
    static _Thread_local uint64_t waited;
    while (memory && memcmp(memory, values, size) != 0) {
        struct timespec pause = clock_timespec(MILLISECOND);
        if (touch->has_reported || (waited += MILLISECOND) > 100 * MILLISECOND)
            return false;
        nanosleep(&pause, NULL);
    }
    return true;
}

static bool may_share(const struct touch *touch, enum deed old)
{
    switch (touch->deed) {
    case READ:
        return old == PROBE;
    case PROBE:
        return true;
    case UPDATE:
        return old != WRITE;
    default:
        return old == PROBE || touch->has_polled || (old == UPDATE && touch->deed == SIGNAL) ||
               (old == SIGNAL && touch->is_atomic_store);
    }
}

/* The mark for two accesses that need no order. Of two in one launch the earlier is kept, since the
 * later one's block is the likelier to come back and write. */
INLINE uint64_t joined(struct touch *touch, uint64_t old, uint64_t own, enum plane plane)
{
    enum distance distance = distance_to(touch, old);
    if (distance == OTHER_WAVE || distance == OTHER_BLOCK) {
        if (!order_of(touch)->seen || !comes_after(touch, old, plane, distance))
            return old | (distance == OTHER_BLOCK ? OTHER_BLOCKS : OTHER_WAVES);
    }
    if (distance == SAME_WAVE || distance == EARLIER_BARRIER)
        own |= old & (distance == SAME_WAVE ? OTHER_BLOCKS | OTHER_WAVES : OTHER_BLOCKS);

    for (unsigned depth = 0; old && distance != OTHER_QUEUE && depth < 8; depth++)
        distance = distance_to(touch, old = other_behind(old));
    if (distance != OTHER_QUEUE)
        return own;
    if (touch->other_mark != old) {
        touch->other_mark = old;
        touch->other_segment = touch->wave ? start_segment(touch->block, touch->wave, old)
                                           : add_record(touch->work, &touch->block->supply,
                                                        (struct record){.other = old});
        order_of(touch)->segment = 0;
    }
    return own >> 32 << 32 | OTHER_QUEUES | touch->other_segment;
}

/* A mark can name only one store, so the other is left where whoever polls will look too. */
static uint64_t mark_after_write(struct touch *touch, uint64_t address, uint64_t size,
                                 unsigned lane, uint64_t old, uint64_t own, const uint8_t *values)
{
    enum distance distance = distance_to(touch, old);
    bool is_alone = distance < OTHER_WAVE &&
                    !(distance != EARLIER_WORK && old & (OTHER_BLOCKS | OTHER_WAVES)) &&
                    !other_behind(old);
    bool both_store = is_store(touch->deed) && is_store(deed_of(old));
    if (is_alone && (both_store || distance == EARLIER_WORK))
        return own;

    bool is_same = both_store && !may_share(touch, deed_of(old)) &&
                   (order_of(touch)->seen && distance >= OTHER_WAVE &&
                            comes_after(touch, old, WRITES, distance)
                        ? false
                        : stores_the_same(touch, address, size, old, values));
    if (!is_same && !may_share(touch, deed_of(old))) {
        require_order(touch, address, lane, old, WRITES);
        if (!both_store && is_store(deed_of(old)) && touch->wave)
            publish(touch->block, address, (record_id)old);
        return own;
    }
    uint64_t kept = is_same || deed_of(old) == touch->deed ? joined(touch, old, own, WRITES) : own;
    uint64_t lost = (record_id)kept == (record_id)old ? own : old;
    if (touch->wave && is_store(deed_of(lost)) &&
        (lost == old || has_news(touch->block, touch->wave)))
        publish(touch->block, address, (record_id)lost);
    return kept;
}

void touch_end(struct touch *touch)
{
    if (touch->holds_lock)
        unlock_page(touch->page);
    touch->holds_lock = false;
}

/* These take a range within one line. */

#define FOR_PIECES(line, address, size, piece)                                                     \
    for (mark_word *piece = (line).marks + ((address) % LINE_BYTES >> (line).piece_log),           \
                   *last =                                                                         \
                       (line).marks + (((address) + (size)-1) % LINE_BYTES >> (line).piece_log);   \
         (piece) <= last; (piece)++)

/* Whether marks already stand for this access, because many blocks have done the same. Memory that
 * all blocks read or add to would otherwise have them queue for its lock. */
INLINE bool is_marked_already(const struct touch *touch, uint64_t address, uint64_t size)
{
    enum plane own = touch->deed == READ ? READS : WRITES;
    struct line_marks line = marks_of_line(touch->page, own, address);
    FOR_PIECES(line, address, size, piece)
    {
        uint64_t mark = read_mark(piece);
        const struct record_page *page = mark & OTHER_BLOCKS ? page_of((record_id)mark) : NULL;
        if (!page || page->work != touch->work || (own == WRITES && deed_of(mark) != touch->deed))
            return false;
    }
    line = marks_of_line(touch->page, own == READS ? WRITES : READS, address);
    FOR_PIECES(line, address, size, piece)
    {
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
    FOR_PIECES(line, range->address, range->size, piece)
    {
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
    FOR_PIECES(line, range->address, range->size, piece)
    {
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
