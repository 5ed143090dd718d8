#include "check/host_races/footprint.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/fatal.h"

void footprint_start(struct footprint *footprint, const struct region *region, bool is_write,
                     const struct site *site)
{
    *footprint =
        (struct footprint){.region = *region,
                           .bits = must(calloc(howmany(region->size, 64), sizeof *footprint->bits)),
                           .first = region->size,
                           .is_write = is_write,
                           .site = *site};
}

/* The bits from an offset up to an end, as far as they lie in the offset's word. */
static uint64_t bits_from(uint64_t offset, uint64_t end)
{
    return UINT64_MAX >> (64 - MIN(end - offset, 64)) << offset % 64;
}

static uint64_t next_word(uint64_t offset)
{
    return offset / 64 * 64 + 64;
}

static void widen(struct footprint *footprint, uint64_t first, uint64_t end)
{
    for (uint64_t old = footprint->first; first < old;)
        if (atomic_compare_exchange_weak(&footprint->first, &old, first))
            break;
    for (uint64_t old = footprint->end; end > old;)
        if (atomic_compare_exchange_weak(&footprint->end, &old, end))
            break;
}

static void add_bytes(struct footprint *footprint, uint64_t address, uint64_t bytes)
{
    enum {
        COARSE = 1 << 16 /* so that the threads seldom have to widen */
    };
    uint64_t offset = address - footprint->region.start, size = footprint->region.size;
    if (offset >= size || bytes == 0)
        return;
    uint64_t end = MIN(offset + bytes, size);
    widen(footprint, offset / COARSE * COARSE, MIN(roundup(end, COARSE), size));
    for (; offset < end; offset = next_word(offset)) {
        _Atomic uint64_t *word = &footprint->bits[offset / 64];
        uint64_t bits = bits_from(offset, end);
        if (bits == UINT64_MAX)
            atomic_store_explicit(word, bits, memory_order_relaxed);
        else if (~atomic_load_explicit(word, memory_order_relaxed) & bits)
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
    }
}

VECTORISED void footprint_add(struct footprint *footprint, const struct access *access)
{
    uint64_t start = 0, end = 0; /* of the neighbouring bytes so far */
    for (uint64_t left = access->lanes; left;) {
        unsigned lane = (unsigned)__builtin_ctzll(left);
        bool is_run =
            lane % RUN == 0 && has_whole_run(left, lane) &&
            is_evenly_spaced(&access->low[lane], &access->high[lane], true, access->bytes);
        uint64_t address = access_address(access, lane);
        if (address < start || address > end) {
            add_bytes(footprint, start, end - start);
            start = end = address;
        }
        end = MAX(end, address + (is_run ? RUN : 1) * access->bytes);
        left &= ~((is_run ? WHOLE_RUN : 1) << lane);
    }
    add_bytes(footprint, start, end - start);
}

static bool covers(const struct footprint *footprint, uint64_t offset, uint64_t end)
{
    for (; offset < end; offset = next_word(offset))
        if (~footprint->bits[offset / 64] & bits_from(offset, end))
            return false;
    return true;
}

static void claim_covered_pages(const struct footprint *footprint, const struct ordering *launch)
{
    const struct region *region = &footprint->region;
    uint64_t page = (uint64_t)getpagesize(), last = footprint->end;
    for (uint64_t start = footprint->first, end; start < last; start = end + page) {
        end = start;
        while (end < last && covers(footprint, end, MIN(end + page, region->size)))
            end += page;
        if (end > start)
            add_claim(&(struct claim){region->start + start, region->start + end,
                                      footprint->is_write, &footprint->site},
                      launch);
    }
}

void footprint_end(struct footprint *footprint, const struct ordering *launch)
{
    if (launch)
        claim_covered_pages(footprint, launch);
    free(footprint->bits);
}
