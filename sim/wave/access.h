/* An access to memory, in the same terms for every kind of instruction. */
#ifndef SIM_WAVE_ACCESS_H
#define SIM_WAVE_ACCESS_H

#include "wave/registers.h"

/* Where an access lands. A flat or a buffer instruction knows this only when it runs. */
enum space {
    GLOBAL,
    SHARED,
    PRIVATE,
    SPACES,
};

enum direction {
    LOAD,
    STORE,
    ATOMIC,
};

/* The threads with which an access is coherent, as far as its instruction shows. Before gfx94x a
 * store shows nothing, and an atomic counts as SCOPE_DEVICE. */
enum scope {
    SCOPE_WAVE,
    SCOPE_GROUP,
    SCOPE_DEVICE,
    SCOPE_SYSTEM,
};

/* The modifiers that steer the caches. */
enum {
    CACHE_GLC = 1,
    CACHE_SLC = 2,
    CACHE_DLC = 4,
    CACHE_SCC = 8,
    CACHE_SC0 = 16,
    CACHE_SC1 = 32,
    CACHE_NT = 64,
};

enum atomic_kind {
    ATOMIC_UPDATE,   /* the new value depends on the old */
    ATOMIC_EXCHANGE, /* it does not */
    ATOMIC_COMPARE,  /* memory changes only if it holds the value expected */
};

/* What is known of an access before it runs. */
struct access_type {
    uint8_t direction, bytes, scope, cache_bits, atomic_kind;
    bool is_scalar : 1; /* one access for the whole wave, whichever lanes are active */
    bool is_float_atomic : 1, is_integer_add : 1;

    /* The rest is for isa/ alone. */
    bool is_signed : 1, is_flat : 1, polls : 1, has_index : 1, has_offset : 1;
    uint8_t addressing, mapping_slot;
    const struct atomic *atomic;
};

/* An access with its addresses worked out. Those in shared and private memory count from 0. */
struct access {
    _Alignas(64) row low, high; /* the words of each lane's address; high only for GLOBAL */
    uint64_t lanes;             /* a scalar access has just lane 0 */
    enum space space;
    unsigned bytes; /* for each lane */
    const struct access_type *type;
    const uint32_t *data;   /* the rows that a store or an atomic sends */
    const uint32_t *result; /* the rows or the scalars that a load or an atomic fills */
    int result_register;    /* the first vector register that a load fills whole, or -1 */
    uint64_t pc;
};

static inline uint64_t access_address(const struct access *access, uint64_t lane)
{
    return join_words(access->low[lane], access->space == GLOBAL ? access->high[lane] : 0);
}

static inline const char *access_verb(const struct access_type *type)
{
    static const char *const verbs[] = {[LOAD] = "read", [STORE] = "write", [ATOMIC] = "atomic"};
    return verbs[type->direction];
}

#endif
