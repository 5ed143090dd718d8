#include "check/undefined/global_memory.h"

#include <pthread.h>
#include <stdlib.h>

#include "check/undefined/spans.h"
#include "common/fatal.h"

enum {
    LINE_BYTES = 64, /* as many as a word has bits */
    PAGE_LINES = GLOBAL_PAGE_BYTES / LINE_BYTES,
    TABLE_PAGES = 1 << 18,
    TABLES = 1 << 18, /* for addresses of 48 bits */
    NEAR_BYTES = 1024,
    WIDEST_ALIGNMENT = 16, /* of the types that HIP has */
};

/* A bit for each byte. Each of the three counts only where those before it are set. */
struct page {
    _Atomic uint64_t undefined[PAGE_LINES], stored[PAGE_LINES], spoilt[PAGE_LINES];
    _Atomic uint64_t origin_address; /* of the byte that the origin is about, or 0 */
    struct origin origin;
    struct page *next_spare;
};

/* These two stand for any page that is all alike. */
static struct page all_defined, all_unwritten;

typedef struct page *_Atomic page_slot;
static page_slot *_Atomic tables[TABLES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Pages are never freed, since a kernel may still use memory that the program frees. */
static struct page *spare_pages;

INLINE page_slot *slot_of(uint64_t address)
{
    uint64_t number = address / GLOBAL_PAGE_BYTES;
    page_slot *table = number / TABLE_PAGES < TABLES ? tables[number / TABLE_PAGES] : NULL;
    return table ? &table[number % TABLE_PAGES] : NULL;
}

INLINE struct page *page_of(uint64_t address)
{
    page_slot *slot = slot_of(address);
    return slot ? *slot : NULL;
}

INLINE bool is_alike_throughout(const struct page *page)
{
    return page == &all_defined || page == &all_unwritten;
}

/* Call with the lock held. */
static void replace_pages(uint64_t start, uint64_t size, struct page *replacement)
{
    uint64_t end = MIN(start + size, (uint64_t)TABLES * TABLE_PAGES * GLOBAL_PAGE_BYTES);
    for (uint64_t at = start; at < end; at += GLOBAL_PAGE_BYTES) {
        if (!slot_of(at))
            tables[at / GLOBAL_PAGE_BYTES / TABLE_PAGES] =
                must(calloc(TABLE_PAGES, sizeof(page_slot)));
        struct page *old = atomic_exchange(slot_of(at), replacement);
        if (old && !is_alike_throughout(old)) {
            old->next_spare = spare_pages;
            spare_pages = old;
        }
    }
}

static bool find_device_allocation(uint64_t address, struct allocation *allocation)
{
    return memory_allocation_at(address, allocation) && allocation->home &&
           !allocation->is_fine_grained;
}

static void replace_allocation(uint64_t start, struct page *replacement)
{
    struct allocation allocation;
    if (!find_device_allocation(start, &allocation) || allocation.start != start)
        return;
    pthread_mutex_lock(&lock);
    replace_pages(start, allocation.size, replacement);
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void fill_unwritten_page(void)
{
    for (size_t line = 0; line < PAGE_LINES; line++)
        all_unwritten.undefined[line] = UINT64_MAX;
}

void global_add(uint64_t start)
{
    replace_allocation(start, &all_unwritten);
}

void global_remove(uint64_t start)
{
    if (page_of(start))
        replace_allocation(start, NULL);
}

bool global_provide_shadow(uint64_t address)
{
    struct allocation allocation;
    if (page_of(address))
        return true;
    if (!find_device_allocation(address, &allocation))
        return false;
    pthread_mutex_lock(&lock);
    if (!page_of(allocation.start))
        replace_pages(allocation.start, allocation.size, &all_defined);
    pthread_mutex_unlock(&lock);
    return true;
}

/* A page that may be changed, or NULL if the address has no shadow. */
static struct page *own_page(uint64_t address)
{
    struct page *page = page_of(address);
    if (!is_alike_throughout(page))
        return page;
    pthread_mutex_lock(&lock);
    page = page_of(address);
    if (is_alike_throughout(page)) {
        struct page *fresh = spare_pages ? spare_pages : must(calloc(1, sizeof *fresh));
        spare_pages = fresh->next_spare;
        *slot_of(address) = page = memcpy(fresh, page, sizeof *page);
    }
    pthread_mutex_unlock(&lock);
    return page;
}

INLINE size_t line_of(uint64_t address)
{
    return address % GLOBAL_PAGE_BYTES / LINE_BYTES;
}

INLINE uint64_t next_multiple(uint64_t address, uint64_t unit)
{
    return address - address % unit + unit;
}

/* The bits of the bytes from an address to the end of a range or of the line. */
INLINE uint64_t bits_in_line(uint64_t address, uint64_t end)
{
    uint64_t bits = end - address < LINE_BYTES ? (UINT64_C(1) << (end - address)) - 1 : UINT64_MAX;
    return bits << address % LINE_BYTES;
}

/* The range lies in the page. */
INLINE bool has_undefined_in(const struct page *page, uint64_t start, uint64_t end)
{
    size_t line = line_of(start), last = line_of(end - 1);
    uint64_t bits = page->undefined[line] & UINT64_MAX << start % LINE_BYTES;
    while (line < last && !bits)
        bits = page->undefined[++line];
    return line < last ? bits : bits << -end % LINE_BYTES;
}

INLINE bool has_undefined(uint64_t address, uint64_t end)
{
    for (uint64_t next; address < end; address = next) {
        const struct page *page = page_of(address);
        next = MIN(next_multiple(address, GLOBAL_PAGE_BYTES) - 1, end - 1) + 1;
        if (page && page != &all_defined && has_undefined_in(page, address, next))
            return true;
    }
    return false;
}

static void define_range(uint64_t address, uint64_t end)
{
    for (; address < end; address = next_multiple(address, LINE_BYTES)) {
        struct page *page = own_page(address);
        uint64_t bits = bits_in_line(address, end);
        /* No other thread can have a part in a line that this one writes whole. */
        if (page && bits == UINT64_MAX)
            atomic_store_explicit(&page->undefined[line_of(address)], 0, memory_order_relaxed);
        else if (page)
            page->undefined[line_of(address)] &= ~bits;
    }
}

INLINE uint64_t test_span(void *unused, uint64_t address, uint32_t size, uint64_t lanes)
{
    (void)unused;
    return has_undefined(address, address + size) ? lanes : 0;
}

INLINE uint64_t clear_span(void *unused, uint64_t address, uint32_t size, uint64_t lanes)
{
    if (test_span(unused, address, size, lanes))
        define_range(address, address + size);
    return 0;
}

VECTORISED static uint64_t test_or_clear(const struct access *access, bool clears)
{
    return clears ? visit_spans(access, GLOBAL, clear_span, NULL)
                  : visit_spans(access, GLOBAL, test_span, NULL);
}

/* The usual case, at a glance: the lanes lie close together, among defined bytes. No address is
 * below what all have in common, or above their union. */
VECTORISED static bool is_plainly_defined(const struct access *access)
{
    uint64_t first = (uint64_t)__builtin_ctzll(access->lanes);
    uint32_t low = access->low[first], high = access->high[first], differences = 0;
    for (size_t half = 0; half < MAX_LANES && access->lanes >> half; half += HALF_WAVE) {
        uint32_t active = (uint32_t)(access->lanes >> half);
#pragma omp simd simdlen(16) reduction(| : differences)
        for (size_t i = 0; i < HALF_WAVE; i++)
            differences |=
                ((access->low[half + i] ^ low) | -(uint32_t)(access->high[half + i] != high)) &
                -(uint32_t)((active & lane_bits[i]) != 0);
    }
    uint64_t start = join_words(low & ~differences, high);
    return differences < NEAR_BYTES && !has_undefined(start, start + differences + access->bytes);
}

uint64_t global_suspects(const struct access *access)
{
    if (access->type->is_scalar)
        return test_span(NULL, access_address(access, 0), access->bytes, 1);
    return is_plainly_defined(access) ? 0 : test_or_clear(access, false);
}

void global_define(const struct access *access)
{
    if (!is_plainly_defined(access))
        test_or_clear(access, true);
}

enum byte_state global_state(uint64_t address)
{
    const struct page *page = page_of(address);
    uint64_t bit = bits_in_line(address, address + 1);
    size_t line = line_of(address);
    if (!page || !(page->undefined[line] & bit))
        return BYTE_DEFINED;
    if (!(page->stored[line] & bit))
        return BYTE_UNWRITTEN;
    return page->spoilt[line] & bit ? BYTE_SPOILT : BYTE_MOVED;
}

static void assign_bits(_Atomic uint64_t *word, uint64_t bits, bool value)
{
    if (value && ~*word & bits)
        *word |= bits;
    else if (!value && *word & bits)
        *word &= ~bits;
}

static struct page *set_states(uint64_t address, uint64_t bits, enum byte_state state)
{
    struct page *page = own_page(address);
    size_t line = line_of(address);
    if (page) {
        assign_bits(&page->spoilt[line], bits, state >= BYTE_SPOILT);
        assign_bits(&page->stored[line], bits, state >= BYTE_MOVED);
        assign_bits(&page->undefined[line], bits, state >= BYTE_UNWRITTEN);
    }
    return page;
}

bool global_set_state(uint64_t address, enum byte_state state)
{
    const struct page *page = set_states(address, bits_in_line(address, address + 1), state);
    return page && state >= BYTE_MOVED &&
           (page->origin_address == address || global_state(page->origin_address) < state);
}

void global_set_origin(uint64_t address, const struct origin *origin)
{
    struct page *page = own_page(address);
    pthread_mutex_lock(&lock);
    if (page) {
        page->origin = *origin;
        page->origin_address = address;
    }
    pthread_mutex_unlock(&lock);
}

struct origin global_origin(uint64_t address)
{
    pthread_mutex_lock(&lock);
    const struct page *page = page_of(address);
    struct origin origin = page ? page->origin : all_defined.origin;
    pthread_mutex_unlock(&lock);
    return origin;
}

/* Padding leads up to the next member, and is shorter than that one's alignment. */
bool looks_like_padding(uint64_t start, uint64_t end)
{
    return end - start < MIN(end & -end, WIDEST_ALIGNMENT);
}

bool global_holds_bad_result(uint64_t address)
{
    enum byte_state state = global_state(address);
    if (state != BYTE_MOVED)
        return state == BYTE_SPOILT;
    uint64_t start = address, end = address + 1;
    while (end - start < WIDEST_ALIGNMENT && global_state(start - 1) == BYTE_MOVED)
        start--;
    while (end - start < WIDEST_ALIGNMENT && global_state(end) == BYTE_MOVED)
        end++;
    return !looks_like_padding(start, end);
}

/* Those of the line that a kernel has stored something undefined in. */
static uint64_t stored_bits(uint64_t address, uint64_t end)
{
    const struct page *page = page_of(address);
    size_t line = line_of(address);
    return page ? page->undefined[line] & page->stored[line] & bits_in_line(address, end) : 0;
}

static void check_for_host(uint64_t address, uint64_t end)
{
    for (; address < end; address = next_multiple(address, LINE_BYTES)) {
        FOR_LANES_IN (stored_bits(address, end), byte) {
            if (!global_holds_bad_result(address - address % LINE_BYTES + byte))
                continue;
            struct origin origin = global_origin(address);
            if (origin.store.pc)
                report_use(USE_COPY_TO_HOST, &origin.store, &origin);
            return;
        }
    }
}

/* Neither range runs into a second line. */
static void copy_in_line(uint64_t to, uint64_t from, uint64_t size)
{
    const struct page *source = page_of(from);
    uint64_t undefined = source ? source->undefined[line_of(from)] : 0;
    undefined = (undefined & bits_in_line(from, from + size)) >> from % LINE_BYTES;
    uint64_t stored = stored_bits(from, from + size) >> from % LINE_BYTES;
    set_states(to, bits_in_line(to, to + size) & ~(undefined << to % LINE_BYTES), BYTE_DEFINED);
    set_states(to, (undefined & ~stored) << to % LINE_BYTES, BYTE_UNWRITTEN);
    FOR_LANES_IN (stored, byte) {
        if (global_set_state(to + byte, global_state(from + byte))) {
            struct origin origin = global_origin(from);
            global_set_origin(to + byte, &origin);
        }
    }
}

/* The destination lies in one page. */
static void copy_to_page(uint64_t to, uint64_t from, uint64_t size)
{
    if (from && has_undefined(from, from + size)) {
        for (uint64_t done = 0, part; done < size; done += part) {
            part = MIN(size - done,
                       LINE_BYTES - MAX((to + done) % LINE_BYTES, (from + done) % LINE_BYTES));
            copy_in_line(to + done, from + done, part);
        }
    } else if (size == GLOBAL_PAGE_BYTES) {
        pthread_mutex_lock(&lock);
        replace_pages(to, size, &all_defined);
        pthread_mutex_unlock(&lock);
    } else {
        clear_span(NULL, to, (uint32_t)size, 1);
    }
}

void global_follow_copy(const struct copy *copy)
{
    if (page_of(copy->from) && !global_provide_shadow(copy->to))
        check_for_host(copy->from, copy->from + copy->bytes);
    for (uint64_t done = 0, part; done < copy->bytes && page_of(copy->to + done); done += part) {
        part = MIN(copy->bytes - done, GLOBAL_PAGE_BYTES - (copy->to + done) % GLOBAL_PAGE_BYTES);
        copy_to_page(copy->to + done, copy->from ? copy->from + done : 0, part);
    }
}
