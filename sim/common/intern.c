#include "common/intern.h"

#include <stdlib.h>

#include "common/fatal.h"

/* A word at a time, since most keys are addresses. The factor is 2^64 over the golden ratio. */
static uint32_t hash_of(const char *key, size_t size)
{
    uint64_t hash = size, word;
    for (size_t i = 0; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, key + i, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (uint32_t)(hash >> 32);
}

struct interned *intern(struct intern_table *table, const void *key, size_t size)
{
    struct interned *_Atomic *bucket = &table->buckets[hash_of(key, size) % LENGTH(table->buckets)];
    for (;;) {
        struct interned *first = *bucket;
        for (struct interned *each = first; each; each = each->next)
            if (each->size == size && memcmp(each->key, key, size) == 0)
                return each;

        struct interned *added = must(malloc(sizeof *added + size));
        *added = (struct interned){.next = first, .size = size};
        memcpy(added->key, key, size);
        if (atomic_compare_exchange_strong(bucket, &first, added))
            return added;
        free(added);
    }
}
