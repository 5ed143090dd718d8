/* Which bits of a group's shared memory, and of a wave's private memory, are undefined. What lies
 * outside either counts as defined. */
#ifndef SIM_UNDEFINED_GROUP_MEMORY_H
#define SIM_UNDEFINED_GROUP_MEMORY_H

#include "check/undefined/origin.h"

struct shared_shadow {
    uint32_t size;
    uint32_t defined_below;
    bool has_tags;
    struct tag *tags; /* for each word, of what was stored in it */
    _Alignas(64) uint8_t bits[MAX_SHARED_BYTES];
};

struct private_shadow {
    uint32_t size, capacity; /* in bytes */
    uint32_t known_words;    /* those from here on are unwritten, whatever they say */
    struct private_word {
        uint64_t defined_lanes, tainted_lanes; /* the others are unwritten */
    } * words;
    struct taint (*taints)[MAX_LANES];
};

/* Each space has the same operations. A taint is of up to four bytes, and has no tag if they were
 * never written. */

void shared_reset(struct shared_shadow *shadow, uint32_t size);
/* The lanes of an access that may touch something undefined. */
uint64_t shared_suspects(struct shared_shadow *shadow, const struct access *access);
void shared_define(struct shared_shadow *shadow, const struct access *access);
struct taint shared_taint(const struct shared_shadow *shadow, uint64_t address, unsigned bytes);
void shared_add_taint(struct shared_shadow *shadow, uint64_t address, struct taint taint);
void shared_free(struct shared_shadow *shadow);

void private_reset(struct private_shadow *shadow, uint32_t size);
uint64_t private_suspects(struct private_shadow *shadow, const struct access *access);
void private_define(struct private_shadow *shadow, const struct access *access);
struct taint private_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address,
                           unsigned bytes);
void private_add_taint(struct private_shadow *shadow, uint64_t lane, uint64_t address,
                       struct taint taint);
void private_free(struct private_shadow *shadow);

#endif
