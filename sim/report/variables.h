/* The variables of device code, as far as DWARF and the symbols tell where they lie. */
#ifndef SIM_VARIABLES_H
#define SIM_VARIABLES_H

#include "report/object.h"
#include "report/site.h"
#include "wave/access.h"

enum {
    WIDEST_SHARED_ACCESS = 16,
};

/* Good until its object is closed. */
struct variable {
    const char *name; /* mangled, if there is no entry */
    uint64_t start, size;
    Dwarf_Die entry; /* zeros if there is just a symbol */
    /* In shared memory, variables that are equal in this and in size may have changed places. */
    uint64_t alignment;
    bool is_global;         /* declared outside any function */
    unsigned base_register; /* of the frame of a function that was called, or 0 */
};

struct variables {
    unsigned count;
    struct variable *each; /* for the caller to free */
};

/* Those of one space. The site may be NULL for global memory. */
struct variables find_variables(const struct object *object, enum space space,
                                const struct site *site);

static inline bool variable_holds(const struct variable *variable, uint64_t address)
{
    return address - variable->start < variable->size;
}

static inline bool may_have_changed_places(const struct variable *a, const struct variable *b)
{
    return a == b || (a->alignment && a->alignment == b->alignment && a->size == b->size);
}

#endif
