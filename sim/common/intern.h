/* A set of byte strings that only grows. Any thread may use it at any time, and none waits. */
#ifndef SIM_INTERN_H
#define SIM_INTERN_H

#include <stdatomic.h>
#include <stddef.h>

struct interned {
    struct interned *next;
    void *_Atomic value; /* the user's; at first NULL */
    size_t size;
    _Alignas(void *) char key[];
};

struct intern_table {
    struct interned *_Atomic buckets[4096];
};

/* Equal keys give the same entry, which lasts as long as the process. */
struct interned *intern(struct intern_table *table, const void *key, size_t size);

#endif
