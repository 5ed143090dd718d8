/* Finds accesses outside what malloc has given a kernel, uses after free, and bad frees.
 *
 * ROCm's device library cuts small blocks out of slabs, so the bounds of a buffer do not show them.
 * They are learnt from the calls to its allocator. A large block is a buffer of its own. */
#include <stdlib.h>

#include "common/intern.h"
#include "report/finding.h"
#include "report/symbols.h"
#include "wave/observer.h"

enum {
    SLAB_BYTES = 2 << 20, /* and its alignment */
    LARGEST_IN_SLAB = 3072,
    GRAIN = 8, /* the alignment of blocks */
};

/* A slab has a mark for each grain: how many of its bytes are in a block, and these. */
enum {
    BYTES_USED = 0xf,
    STARTS_BLOCK = 0x10,
    IS_FREED = 0x20,
};

enum callee {
    OTHER_FUNCTION = 1,
    ALLOCATOR,
    DEALLOCATOR,
};

/* A wave's call to the allocator, whose own accesses are not checked. */
struct heap_call {
    uint64_t return_address; /* 0 if the wave is in none */
    uint64_t lanes;          /* that are to get a block in a slab */
    uint16_t sizes[MAX_LANES];
};

static struct intern_table slabs; /* the marks, by the slab's number */
static atomic_bool has_slabs;

static bool is_wanted(void)
{
    return checks_for(CHECK_BOUNDS);
}

static void start_group(void *calls, const struct group *group)
{
    for (unsigned i = 0; i < group->wave_count; i++)
        ((struct heap_call *)calls)[i].return_address = 0;
}

static struct interned *slab_around(uint64_t address)
{
    uint64_t number = address / SLAB_BYTES;
    return intern(&slabs, &number, sizeof number);
}

static size_t grain_of(uint64_t address)
{
    return address % SLAB_BYTES / GRAIN;
}

static bool continues_block(uint8_t mark)
{
    return mark && !(mark & STARTS_BLOCK);
}

static void add_block(uint64_t address, unsigned size)
{
    struct interned *slab = slab_around(address);
    if (!slab->value) {
        /* The spare mark ends each search. */
        void *none = NULL, *fresh = must(calloc(SLAB_BYTES / GRAIN + 1, 1));
        if (!atomic_compare_exchange_strong(&slab->value, &none, fresh))
            free(fresh);
        has_slabs = true;
    }
    uint8_t *mark = (uint8_t *)slab->value + grain_of(address);
    for (unsigned done = 0; done < size; done += GRAIN)
        *mark++ = (uint8_t)(MIN(size - done, GRAIN) | (done ? 0 : STARTS_BLOCK));
    while (continues_block(*mark) && *mark & IS_FREED)
        *mark++ = 0;
}

static void free_block(const struct wave *wave, uint64_t pc, uint64_t lane, uint64_t address)
{
    uint8_t *marks = slab_around(address)->value;
    if (!marks)
        return;
    uint8_t *mark = marks + grain_of(address);
    bool is_start = address % GRAIN == 0 && *mark & STARTS_BLOCK;
    if (is_start && !(*mark & IS_FREED)) {
        do
            *mark++ |= IS_FREED;
        while (continues_block(*mark));
        return;
    }
    report_finding(&(struct finding){.check = CHECK_BOUNDS,
                                     .site = SITE(wave, pc, (int)lane),
                                     .cure = "let one thread free each pointer from malloc, once"},
                   "%s free of 0x%jx in the device heap", is_start ? "double" : "bad",
                   (uintmax_t)address);
}

static enum callee callee_at(const struct kernel *kernel, uint64_t address)
{
    static struct intern_table callees;
    const uint64_t key[] = {kernel->code_serial, address};
    struct interned *known = intern(&callees, key, sizeof key);
    if (!known->value) {
        char *name = function_name(address);
        known->value = (void *)(uintptr_t)(!name                                ? OTHER_FUNCTION
                                           : !strcmp(name, "__ockl_dm_alloc")   ? ALLOCATOR
                                           : !strcmp(name, "__ockl_dm_dealloc") ? DEALLOCATOR
                                                                                : OTHER_FUNCTION);
        free(name);
    }
    return (enum callee)(uintptr_t)known->value;
}

/* The first argument of a function, and its result. */
static uint64_t first_pair(const struct wave *wave, uint64_t lane)
{
    return join_words(wave->v[0][lane], wave->v[1][lane]);
}

static void enter(struct heap_call *call, const struct wave *wave, uint64_t pc, enum callee callee)
{
    call->lanes = 0;
    FOR_LANES_IN (active_lanes(wave), lane) {
        uint64_t argument = first_pair(wave, lane);
        if (callee == DEALLOCATOR) {
            free_block(wave, pc, lane, argument);
        } else if (argument > 0 && argument <= LARGEST_IN_SLAB) {
            call->sizes[lane] = (uint16_t)argument;
            call->lanes |= UINT64_C(1) << lane;
        }
    }
}

static void leave(struct heap_call *call, const struct wave *wave)
{
    call->return_address = 0;
    FOR_LANES_IN (call->lanes, lane) {
        uint64_t address = first_pair(wave, lane);
        if (address && address % SLAB_BYTES + call->sizes[lane] <= SLAB_BYTES)
            add_block(address, call->sizes[lane]);
    }
}

static bool is_call_or_return(const struct effects *effects)
{
    return effects->target_register >= 0;
}

static void follow_call(void *calls, struct wave *wave, const struct effects *effects)
{
    struct heap_call *call = (struct heap_call *)calls + wave->index;
    uint64_t target = scalar_pair(&wave->s[effects->target_register]);
    unsigned depth = wave->call_depth;
    uint64_t caller = depth && depth <= CALLS_FOLLOWED ? wave->calls[depth - 1].return_address : 0;
    if (call->return_address && target == call->return_address)
        leave(call, wave);
    if (call->return_address || target == caller)
        return;

    enum callee callee = callee_at(wave->group->kernel, target);
    if (callee == OTHER_FUNCTION)
        return;
    call->return_address = effects->returns_here ? effects->next_pc : caller;
    enter(call, wave, effects->pc, callee);
}

static bool is_in_block(const uint8_t *marks, uint64_t address, unsigned bytes)
{
    size_t first = grain_of(address), last = grain_of(address + bytes - 1);
    bool fits = first <= last && (address + bytes - 1) % GRAIN < (marks[last] & BYTES_USED) &&
                !(marks[last] & IS_FREED);
    for (size_t grain = first + 1; fits && grain <= last; grain++)
        fits = continues_block(marks[grain]);
    return fits;
}

/* The start of the block that holds the grain, or else of the nearest. */
static size_t nearest_block(const uint8_t *marks, size_t grain)
{
    size_t found = grain;
    for (size_t step = 1; !marks[found] && step < SLAB_BYTES / GRAIN; step++)
        found = step <= grain && marks[grain - step] ? grain - step
                                                     : MIN(grain + step, SLAB_BYTES / GRAIN);
    while (found > 0 && continues_block(marks[found]))
        found--;
    return found;
}

static void report_access(const struct wave *wave, const struct access *access, uint64_t lane,
                          const uint8_t *marks)
{
    uint64_t address = access_address(access, lane);
    size_t start = nearest_block(marks, grain_of(address));
    unsigned size = marks[start] & BYTES_USED;
    for (const uint8_t *mark = marks + start + 1; size && continues_block(*mark); mark++)
        size += *mark & BYTES_USED;

    bool is_freed = marks[start] & IS_FREED;
    report_finding(&(struct finding){.check = CHECK_BOUNDS,
                                     .site = SITE(wave, access->pc, (int)lane),
                                     .cure = is_freed ? "free it after its last use by any thread"
                                                      : "check the index, and malloc's size"},
                   "%s in the device heap: %s of %u bytes at offset %jd of %u bytes from malloc",
                   is_freed ? "use after free" : "out of bounds", access_verb(access->type),
                   access->bytes, (intmax_t)(address % SLAB_BYTES - start * GRAIN), size);
}

static void check_access(void *calls, struct wave *wave, const struct access *access)
{
    if (!has_slabs || ((struct heap_call *)calls)[wave->index].return_address)
        return;
    const uint8_t *marks = NULL;
    uint64_t slab = UINT64_MAX;
    FOR_LANES_IN (access->lanes, lane) {
        uint64_t address = access_address(access, lane);
        if (address / SLAB_BYTES != slab)
            marks = slab_around(address)->value;
        slab = address / SLAB_BYTES;
        if (marks && !is_in_block(marks, address, access->bytes)) {
            report_access(wave, access, lane, marks);
            return;
        }
    }
}

/* A slab's addresses may come to serve something else, as after hipDeviceReset. */
static void forget_slabs(void *pointer, size_t size)
{
    uint64_t start = (uintptr_t)pointer;
    for (uint64_t at = start - start % SLAB_BYTES; has_slabs && at < start + size; at += SLAB_BYTES)
        free(atomic_exchange(&slab_around(at)->value, NULL));
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = MAX_GROUP_WAVES * sizeof(struct heap_call),
    .group_start = start_group,
    .instruction = follow_call,
    .wants_instruction = is_call_or_return,
    .access = check_access,
    .spaces = 1 << GLOBAL,
    .allocation = forget_slabs,
};
