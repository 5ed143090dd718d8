/* What is known of the arrays that a kernel and its instructions access. All of it lasts as long as
 * the process, and any thread may ask. */
#ifndef SIM_ARRAYS_GUARD_H
#define SIM_ARRAYS_GUARD_H

#include "report/site.h"
#include "wave/access.h"

enum {
    MOST_NEIGHBOURS = 10,
};

struct range {
    uint64_t start, size;
};

struct layout {
    bool has_dwarf;
    /* From the first variable that can be written to the end of the last one's page. */
    struct range data;
    unsigned count;
    struct named_range {
        struct range range;
        char *name;
    } variables[];
};

const struct layout *layout_of(const struct kernel *kernel);

/* For an instruction that indexes an array by its name. */
struct guard {
    unsigned base_register; /* of a local array's frame, or 0 */
    uint64_t size;
    char *name;
    struct evidence *_Atomic evidence; /* the checker's */
    /* Only in shared memory: */
    uint64_t alignment;
    unsigned neighbours;
    uint32_t neighbour_sizes[MOST_NEIGHBOURS];

    unsigned places;
    uint64_t starts[]; /* the array is at one of these */
};

/* NULL for any other instruction. */
struct guard *guard_of(const struct wave *wave, const struct access *access);

/* A shared variable that a called function names too is moved to the front, and nothing tells. This
 * says whether any order of the variables would put both addresses inside the array. */
bool could_lie_around(const struct guard *guard, uint64_t first, uint64_t last);

/* Such as "tile[8][0]", for the caller to free. */
char *name_element(const struct site *site, enum space space, const struct guard *guard,
                   int64_t offset);

#endif
