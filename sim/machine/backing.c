#include "machine/backing.h"

#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/fatal.h"

/* Linux allows a process about 65,000 mappings, so small buffers share one. Each arena mirrors an
 * aligned range of GPU addresses. */
#define ARENA_BYTES (UINT64_C(64) << 20)
#define LARGEST_IN_ARENA (UINT64_C(4) << 20)

struct piece {
    uint64_t first_address; /* of an arena */
    uint8_t *host;
    struct piece *next; /* among the spare ones */
};

static void *arenas;             /* a tsearch tree */
static struct piece *spares[64]; /* larger pieces, by the logarithm of their size */

static uint8_t *map_anonymous(uint64_t size)
{
    void *host =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (host == MAP_FAILED)
        return NULL;
    /* A core dump would make every page real. */
    madvise(host, size, MADV_DONTDUMP);
    return host;
}

static int compare_arenas(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return (a->first_address > b->first_address) - (a->first_address < b->first_address);
}

/* Ever more at once: each new mapping pushes the runtime's next buffer into another arena's range.
 */
static uint8_t *new_arena(void)
{
    static uint8_t *unused;
    static uint64_t unused_count, next_count = 1;
    if (unused_count == 0) {
        unused = map_anonymous(next_count * ARENA_BYTES);
        if (!unused)
            return NULL;
        unused_count = next_count;
        next_count = MIN(2 * next_count, 64);
    }
    return unused + --unused_count * ARENA_BYTES;
}

static uint8_t *take_from_arena(uint64_t address)
{
    struct piece key = {.first_address = address - address % ARENA_BYTES};
    struct piece **arena = tfind(&key, &arenas, compare_arenas);
    if (!arena) {
        key.host = new_arena();
        if (!key.host)
            return NULL;
        arena = must(
            tsearch(memcpy(must(malloc(sizeof key)), &key, sizeof key), &arenas, compare_arenas));
    }
    return (*arena)->host + address % ARENA_BYTES;
}

static unsigned size_class(uint64_t size)
{
    return 64 - (unsigned)__builtin_clzll(size - 1);
}

static uint8_t *take_whole(uint64_t size)
{
    struct piece *spare = spares[size_class(size)];
    if (!spare)
        return map_anonymous(UINT64_C(1) << size_class(size));
    uint8_t *host = spare->host;
    spares[size_class(size)] = spare->next;
    free(spare);
    return host;
}

bool backing_is_mirrored(uint64_t address, uint64_t size)
{
    return size <= LARGEST_IN_ARENA && address % ARENA_BYTES + size <= ARENA_BYTES;
}

uint8_t *backing_take(uint64_t address, uint64_t size)
{
    uint8_t *host =
        backing_is_mirrored(address, size) ? take_from_arena(address) : take_whole(size);
    /* A late write may have landed here since it was returned. */
    if (host)
        madvise(host, size, MADV_REMOVE);
    return host;
}

void backing_return(uint8_t *host, uint64_t address, uint64_t size)
{
    madvise(host, size, MADV_REMOVE);
    if (!backing_is_mirrored(address, size)) {
        struct piece *spare = must(malloc(sizeof *spare));
        *spare = (struct piece){.host = host, .next = spares[size_class(size)]};
        spares[size_class(size)] = spare;
    }
}

/* With an old size of 0, mremap maps the same pages again. */
void *backing_map(uint8_t *host, void *where, uint64_t size, int protection, int flags)
{
    void *view =
        mremap(host, 0, size, MREMAP_MAYMOVE | (flags & MAP_FIXED ? MREMAP_FIXED : 0), where);
    if (view != MAP_FAILED && protection != (PROT_READ | PROT_WRITE))
        mprotect(view, size, protection);
    return view;
}
