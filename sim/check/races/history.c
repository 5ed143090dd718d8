#include "check/races/history.h"

#include <pthread.h>
#include <stdlib.h>

#include "check/races/marks.h"
#include "common/clock.h"
#include "common/fatal.h"
#include "common/verdict.h"

enum {
    /* Finished work is remembered up to these limits. */
    KEPT_WORKS = 1024,
    KEPT_PAGES = 1 << 15,
    PAGES_PER_WORK = 1 << 18,
    SEARCH_LIMIT = 1024,
    BYTES_BITS = 7,
};

struct record_page *_Atomic record_pages[RECORD_PAGES];
atomic_uint works_started;

struct work_list {
    struct work *first, *last;
    size_t works, pages;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct work *running;
static struct work_list finished, forgotten; /* the oldest first */
static uint64_t next_id = RECORDS_PER_PAGE;

static void append(struct work_list *list, struct work *work)
{
    work->next = NULL;
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
    list->works++;
    list->pages += work->listed_pages = work->page_count;
}

static struct work *take_oldest(struct work_list *list)
{
    struct work *work = list->first;
    list->first = work->next;
    list->works--;
    list->pages -= work->listed_pages;
    return work;
}

static void forget_oldest(void)
{
    struct work *work = take_oldest(&finished);
    for (struct record_page *page = work->pages; page; page = page->next)
        if (page_of(page->first) == page)
            record_pages[page->first / RECORDS_PER_PAGE % RECORD_PAGES] = NULL;
    work->forgotten_at = running ? clock_now() : 0;
    append(&forgotten, work);
}

/* Running work may just have looked one of the pages up, so it gets ample time to finish with it.
 */
static void free_forgotten(void)
{
    while (forgotten.first &&
           (!running || clock_now() - forgotten.first->forgotten_at > 10 * SECOND)) {
        struct work *work = take_oldest(&forgotten);
        while (work->pages) {
            struct record_page *page = work->pages;
            work->pages = page->next;
            free(page);
        }
        free(work);
    }
}

struct work *work_start(const void *queue, const struct kernel *kernel)
{
    struct work *work = must(calloc(1, sizeof *work));
    order_of_current(queue, &work->ordering);
    work->kernel = kernel;
    work->is_copy = !kernel;

    pthread_mutex_lock(&lock);
    bool restarts_ids = !running && next_id > UINT32_MAX / 2;
    while (finished.first && (restarts_ids || finished.works > KEPT_WORKS ||
                              (finished.works > 1 && finished.pages > KEPT_PAGES)))
        forget_oldest();
    free_forgotten();
    if (restarts_ids) {
        marks_clear_all();
        next_id = RECORDS_PER_PAGE;
    }
    work->next = running;
    running = work;
    works_started++;
    pthread_mutex_unlock(&lock);
    return work;
}

void work_end(struct work *work)
{
    pthread_mutex_lock(&lock);
    struct work **link = &running;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
    work->kernel = NULL;
    append(&finished, work);
    pthread_mutex_unlock(&lock);
}

struct work *running_work(const struct kernel *kernel)
{
    pthread_mutex_lock(&lock);
    struct work *work = running;
    while (work && work->kernel != kernel)
        work = work->next;
    pthread_mutex_unlock(&lock);
    return work;
}

static struct record_page *add_page(struct work *work)
{
    struct record_page *page = NULL;
    pthread_mutex_lock(&lock);
    if (work->page_count < PAGES_PER_WORK && next_id < UINT32_MAX) {
        page = must(malloc(sizeof *page));
        page->first = (record_id)next_id;
        page->work = work;
        page->next = work->pages;
        work->pages = page;
        work->page_count++;
        next_id += RECORDS_PER_PAGE;
        record_pages[page->first / RECORDS_PER_PAGE % RECORD_PAGES] = page;
    }
    pthread_mutex_unlock(&lock);

    static atomic_bool has_said;
    if (!page && !atomic_exchange(&has_said, true))
        announce(REMARK,
                 "hip-sim: a launch is too long to check all of it for races in global memory\n");
    return page;
}

record_id add_record(struct work *work, struct record_supply *supply, struct record record)
{
    if (supply->used == 0 || supply->used == RECORDS_PER_PAGE)
        *supply = (struct record_supply){add_page(work), 0};
    if (!supply->page) {
        supply->used = 1; /* so as not to ask again */
        return 0;
    }
    supply->page->records[supply->used] = record;
    return supply->page->first + supply->used++;
}

record_id unite(struct work *work, struct record_supply *supply, record_id a, record_id b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return add_record(work, supply, (struct record){.is_union = true, .knowledge = a, .other = b});
}

static bool passes_on(const struct record *publisher, record_id publisher_id,
                      const struct record *segment, record_id segment_id, enum coverage coverage)
{
    if (!in_same_block(publisher, segment))
        return false;
    if (segment->barriers < publisher->barriers)
        return true;
    return segment->wave == publisher->wave &&
           (coverage == ALL_ISSUED ? segment_id <= publisher_id
                                   : segment_id < publisher->completed_below);
}

/* The newest knowledge is searched first, which is where a lock or a flag has put the answer. */
bool knowledge_covers(const struct work *work, record_id knowledge, record_id segment,
                      enum coverage coverage)
{
    const struct record_page *home = page_of(segment);
    /* Such knowledge gives the same answer to every question, so it is searched only once. */
    static _Thread_local uint64_t too_large[64];
    uint64_t *memo = &too_large[knowledge % LENGTH(too_large)],
             key = join_words(knowledge, works_started);
    if (!home || *memo == key)
        return true;

    record_id pending[SEARCH_LIMIT + 2], visited[64] = {0};
    size_t count = 0;
    pending[count++] = knowledge;
    for (unsigned steps = 0; count > 0 && steps < SEARCH_LIMIT; steps++) {
        record_id id = pending[--count];
        const struct record_page *page = page_of(id);
        if (!may_overlap(page, work) || visited[id % LENGTH(visited)] == id)
            continue;
        visited[id % LENGTH(visited)] = id;
        const struct record *record = record_in(page, id);
        if (record->knowledge)
            pending[count++] = record->knowledge;
        if (record->is_union)
            pending[count++] = (record_id)record->other;
        else if (page->work == home->work
                     ? passes_on(record, id, record_in(home, segment), segment, coverage)
                     : happens_before(home->work->ordering.self, &page->work->ordering))
            return true;
    }
    if (count > 0)
        *memo = key;
    return count > 0;
}

/* A slot holds the instruction's distance from the kernel's entry, and the bytes of each lane. */
unsigned instruction_slot(struct work *work, uint64_t pc, unsigned bytes)
{
    uint32_t words = (uint32_t)(pc - work->kernel->entry) / 4, wanted = words << BYTES_BITS | bytes;
    for (unsigned tries = 0; tries < 32; tries++) {
        unsigned slot = (words + tries * tries) % (INSTRUCTION_SLOTS - 1) + 1;
        uint32_t found = atomic_load_explicit(&work->instructions[slot], memory_order_relaxed);
        if (found == wanted ||
            (!found && atomic_compare_exchange_strong(&work->instructions[slot], &found, wanted)) ||
            found == wanted)
            return slot;
    }
    return 0;
}

struct site site_of_segment(const struct record_page *page, record_id id, unsigned slot,
                            unsigned lane, unsigned offset)
{
    const struct record *segment = record_in(page, id);
    const struct work *work = page->work;
    const uint32_t *size = work->block_size;
    uint32_t instruction = work->instructions[slot];
    struct site site = work->first_site;
    lane = (lane + offset / MAX(bit_field(instruction, 0, BYTES_BITS), 1)) % MAX_LANES;
    unsigned thread = segment->wave * site.lanes + lane % site.lanes;

    site.pc = site.kernel_entry + (uint64_t)(4 * (int64_t)((int32_t)instruction >> BYTES_BITS));
    site.wave = segment->wave;
    memcpy(site.block, (uint32_t[]){segment->block_x, segment->block_y, segment->block_z},
           sizeof site.block);
    memcpy(site.thread,
           (uint32_t[]){thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]},
           sizeof site.thread);
    return site;
}
