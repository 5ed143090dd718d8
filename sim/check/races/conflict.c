#include "check/races/conflict.h"

#include "common/clock.h"
#include "report/finding.h"
#include "report/symbols.h"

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
    finding.host_site = touch->work->ordering.copied_at;
    finding.other_host_site = page->work->ordering.copied_at;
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

void require_order(struct touch *touch, uint64_t address, unsigned lane, uint64_t mark,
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

/* Of two in one launch the earlier is kept, since the
 * later one's block is the likelier to come back and write. */
uint64_t joined(struct touch *touch, uint64_t old, uint64_t own, enum plane plane)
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

uint64_t mark_after_write(struct touch *touch, uint64_t address, uint64_t size, unsigned lane,
                          uint64_t old, uint64_t own, const uint8_t *values)
{
    enum distance distance = distance_to(touch, old);
    bool both_store = is_store(touch->deed) && is_store(deed_of(old));
    bool is_ordered = distance < OTHER_WAVE || comes_after(touch, old, WRITES, distance);
    if (!other_behind(old) && (distance == EARLIER_WORK ||
                               (is_ordered && both_store && !(old & (OTHER_BLOCKS | OTHER_WAVES)))))
        return own;

    uint64_t kept = own;
    if (may_share(touch, deed_of(old)))
        kept = deed_of(old) == touch->deed ? joined(touch, old, own, WRITES) : own;
    else if (both_store && stores_the_same(touch, address, size, old, values))
        kept = joined(touch, old, own, WRITES);
    else
        require_order(touch, address, lane, old, WRITES);

    /* A mark can name only one store, so the other is left where whoever polls will look too. */
    bool loses_own = (record_id)kept == (record_id)old;
    uint64_t lost = loses_own ? own : old;
    if (touch->wave && is_store(deed_of(lost)) &&
        (!loses_own || has_news(touch->block, touch->wave)))
        publish(touch->block, address, (record_id)lost);
    return kept;
}
