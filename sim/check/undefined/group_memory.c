#include "check/undefined/group_memory.h"

#include <stdlib.h>

#include "check/undefined/spans.h"
#include "common/fatal.h"

void shared_reset(struct shared_shadow *shadow, uint32_t size)
{
    if (shadow->has_tags)
        memset(shadow->tags, 0, howmany(shadow->size, 4) * sizeof *shadow->tags);
    shadow->has_tags = false;
    shadow->size = size;
    shadow->defined_below = 0;
    memset(shadow->bits, UINT8_MAX, size);
}

INLINE bool has_set_bit(const uint8_t *bytes, uint32_t size)
{
    if (size == 4)
        return *(const unaligned_word *)bytes;
    uint32_t any = 0;
    for (; size >= 4 * RUN; size -= 4 * RUN, bytes += 4 * RUN)
#pragma GCC unroll 1
        for (size_t i = 0; i < RUN; i++)
            any |= ((const unaligned_word *)bytes)[i];
    for (; size >= 4; size -= 4, bytes += 4)
        any |= *(const unaligned_word *)bytes;
    while (size--)
        any |= *bytes++;
    return any;
}

INLINE uint64_t test_shared(void *context, uint64_t address, uint32_t size, uint64_t lanes)
{
    const struct shared_shadow *shadow = context;
    return address + size > shadow->size || has_set_bit(shadow->bits + address, size) ? lanes : 0;
}

VECTORISED static uint64_t find_shared_suspects(struct shared_shadow *shadow,
                                                const struct access *access)
{
    /* Most kernels fill all of it before they read any. */
    while (shadow->defined_below < shadow->size &&
           !has_set_bit(shadow->bits + shadow->defined_below,
                        MIN(shadow->size - shadow->defined_below, 4 * RUN)))
        shadow->defined_below += 4 * RUN;
    return shadow->defined_below < shadow->size ? visit_spans(access, SHARED, test_shared, shadow)
                                                : 0;
}

uint64_t shared_suspects(struct shared_shadow *shadow, const struct access *access)
{
    return shadow->defined_below < shadow->size ? find_shared_suspects(shadow, access) : 0;
}

INLINE uint64_t clear_shared(void *context, uint64_t address, uint32_t size, uint64_t lanes)
{
    struct shared_shadow *shadow = context;
    (void)lanes;
    if (size == 4 && address + 4 <= shadow->size)
        memset(shadow->bits + address, 0, 4);
    else if (address < shadow->size)
        memset(shadow->bits + address, 0, MIN(size, shadow->size - address));
    return 0;
}

VECTORISED static void clear_shared_spans(struct shared_shadow *shadow, const struct access *access)
{
    visit_spans(access, SHARED, clear_shared, shadow);
}

void shared_define(struct shared_shadow *shadow, const struct access *access)
{
    if (shadow->defined_below < shadow->size)
        clear_shared_spans(shadow, access);
}

struct taint shared_taint(const struct shared_shadow *shadow, uint64_t address, unsigned bytes)
{
    struct taint taint = {0};
    for (unsigned i = 0; i < bytes && address + bytes <= shadow->size; i++) {
        taint.bits |= (uint32_t)shadow->bits[address + i] << 8 * i;
        if (shadow->has_tags && shadow->bits[address + i])
            taint.tag = shadow->tags[(address + i) / 4];
    }
    return taint;
}

void shared_add_taint(struct shared_shadow *shadow, uint64_t address, struct taint taint)
{
    if (!shadow->tags)
        shadow->tags = must(calloc(MAX_SHARED_BYTES / 4, sizeof *shadow->tags));
    shadow->has_tags = true;
    shadow->defined_below = (uint32_t)MIN(shadow->defined_below, address);
    for (uint32_t bits = taint.bits; bits && address < shadow->size; bits >>= 8, address++) {
        shadow->bits[address] |= (uint8_t)bits;
        if ((uint8_t)bits)
            shadow->tags[address / 4] = taint.tag;
    }
}

void shared_free(struct shared_shadow *shadow)
{
    free(shadow->tags);
}

void private_reset(struct private_shadow *shadow, uint32_t size)
{
    shadow->size = size;
    shadow->known_words = 0;
    if (shadow->capacity < size) {
        private_free(shadow);
        shadow->capacity = size;
        shadow->words = must(malloc(howmany(size, 4) * sizeof *shadow->words));
        shadow->taints = must(malloc(howmany(size, 4) * sizeof *shadow->taints));
    }
}

/* A stack is large, and little of it is used. */
INLINE struct private_word *word_at(struct private_shadow *shadow, uint64_t address)
{
    while (shadow->known_words <= address / 4)
        shadow->words[shadow->known_words++] = (struct private_word){0};
    return &shadow->words[address / 4];
}

static struct taint word_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address)
{
    const struct private_word *word = word_at(shadow, address);
    if (has_lane(word->tainted_lanes, lane))
        return shadow->taints[address / 4][lane];
    return (struct taint){.bits = has_lane(word->defined_lanes, lane) ? 0 : UINT32_MAX};
}

static void set_word_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address,
                           struct taint taint)
{
    struct private_word *word = word_at(shadow, address);
    uint64_t bit = UINT64_C(1) << lane, tainted = taint.bits ? bit : 0;
    word->defined_lanes = (word->defined_lanes | bit) & ~tainted;
    word->tainted_lanes = (word->tainted_lanes & ~bit) | tainted;
    shadow->taints[address / 4][lane] = taint;
}

INLINE uint64_t test_private(void *context, uint64_t address, uint32_t size, uint64_t lanes)
{
    struct private_shadow *shadow = context;
    uint64_t defined = UINT64_MAX, end = address + size;
    for (uint64_t at = address - address % 4; at < end && end <= shadow->size; at += 4)
        defined &= word_at(shadow, at)->defined_lanes;
    return lanes & ~defined;
}

VECTORISED static uint64_t test_private_spans(struct private_shadow *shadow,
                                              const struct access *access)
{
    return visit_spans(access, PRIVATE, test_private, shadow);
}

uint64_t private_suspects(struct private_shadow *shadow, const struct access *access)
{
    return test_private_spans(shadow, access);
}

static void clear_private_byte(struct private_shadow *shadow, uint64_t address, uint64_t lanes)
{
    FOR_LANES_IN (lanes & ~word_at(shadow, address)->defined_lanes, lane) {
        struct taint taint = word_taint(shadow, lane, address);
        taint.bits &= ~(0xffU << address % 4 * 8);
        set_word_taint(shadow, lane, address, taint);
    }
}

INLINE uint64_t clear_private(void *context, uint64_t address, uint32_t size, uint64_t lanes)
{
    struct private_shadow *shadow = context;
    for (uint64_t end = address + size; address < end && end <= shadow->size;) {
        if (address % 4 != 0 || end - address < 4) {
            clear_private_byte(shadow, address++, lanes);
            continue;
        }
        struct private_word *word = word_at(shadow, address);
        word->defined_lanes |= lanes;
        word->tainted_lanes &= ~lanes;
        address += 4;
    }
    return 0;
}

VECTORISED static void clear_private_spans(struct private_shadow *shadow,
                                           const struct access *access)
{
    visit_spans(access, PRIVATE, clear_private, shadow);
}

void private_define(struct private_shadow *shadow, const struct access *access)
{
    clear_private_spans(shadow, access);
}

struct taint private_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address,
                           unsigned bytes)
{
    struct taint taint = {0};
    for (unsigned i = 0; i < bytes && address + bytes <= shadow->size; i++) {
        struct taint word = word_taint(shadow, lane, address + i);
        uint32_t bits = bit_field(word.bits, (address + i) % 4 * 8, 8);
        taint.bits |= bits << 8 * i;
        if (bits)
            taint.tag = word.tag;
    }
    return taint;
}

void private_add_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address,
                       struct taint taint)
{
    for (uint32_t bits = taint.bits; bits && address < shadow->size; bits >>= 8, address++) {
        uint32_t old = word_taint(shadow, lane, address).bits;
        if ((uint8_t)bits)
            set_word_taint(shadow, lane, address,
                           (struct taint){old | (bits & 0xff) << address % 4 * 8, taint.tag});
    }
}

void private_free(struct private_shadow *shadow)
{
    free(shadow->words);
    free(shadow->taints);
}
