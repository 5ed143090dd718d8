/* Finds overruns of __device__, __shared__ and local arrays, which lie side by side in memory that
 * the kernel may use.
 *
 * Machine code does not say which array an address was derived from. But DWARF leads from an
 * instruction to its place in the source, and that may name one. Code that the compiler has added
 * or moved can lie under the same place, so a report also needs the instruction to have been inside
 * the array. Without DWARF, only an access between the symbols of __device__ variables shows. */
#include <pthread.h>
#include <stdlib.h>

#include "check/arrays/guard.h"
#include "report/finding.h"
#include "wave/observer.h"

enum {
    RECENT_GUARDS = 512,
};

#define CURE "test the index against the array's length"

struct state {
    uint64_t kernel_entry, code_serial;
    const struct layout *layout;
    struct recent_guard {
        uint64_t key;
        struct guard *guard;
    } recent[RECENT_GUARDS];
};

/* What one instruction has been seen to do. The rest needs the lock until there is an element. */
struct evidence {
    _Atomic(const uint64_t *) start; /* the place in which it has been, or NULL */
    char *_Atomic element;           /* the first that was out of bounds */
    bool has_strayed;
    struct site stray_site;
    uint64_t stray_address, stray_base;
    uint64_t lowest_end, highest_start; /* of its accesses: the last byte, and the first */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_wanted(void)
{
    return checks_for(CHECK_BOUNDS);
}

static void start_group(void *context, const struct group *group)
{
    struct state *state = context;
    const struct kernel *kernel = group->kernel;
    if (state->layout && state->kernel_entry == kernel->entry &&
        state->code_serial == kernel->code_serial)
        return;
    state->kernel_entry = kernel->entry;
    state->code_serial = kernel->code_serial;
    state->layout = layout_of(kernel);
    if (state->layout->has_dwarf)
        memset(state->recent, 0, sizeof state->recent);
}

/* An access that the compiler has widened still has a byte inside. */
static uint64_t lanes_touching(const struct access *access, struct range range)
{
    uint64_t lanes = 0;
    FOR_LANES_IN (access->lanes, lane)
        lanes |= (uint64_t)(access_address(access, lane) + access->bytes - 1 - range.start <
                            range.size + access->bytes - 1)
                 << lane;
    return lanes;
}

/* One that finds no memory at all is reported as a fault. */
static bool finds_memory(const struct kernel *kernel, const struct access *access, uint64_t address)
{
    if (access->space == GLOBAL)
        return memory_host_pointer(kernel->gpu, address, access->bytes, false);
    return address + access->bytes <=
           (access->space == SHARED ? kernel->shared_bytes : kernel->private_bytes);
}

static int first_stray(const struct wave *wave, const struct access *access, uint64_t lanes)
{
    FOR_LANES_IN (lanes, lane)
        if (finds_memory(wave->group->kernel, access, access_address(access, lane)))
            return (int)lane;
    return NO_LANE;
}

static void report_overrun(const struct access *access, const struct guard *guard)
{
    static const char *const kinds[] = {
        [GLOBAL] = "__device__", [SHARED] = "__shared__", [PRIVATE] = "local"};
    const struct evidence *evidence = guard->evidence;
    struct finding finding = {.check = CHECK_BOUNDS,
                              .site = &evidence->stray_site,
                              .has_address = true,
                              .space = access->space,
                              .address = evidence->stray_address,
                              .cure = CURE};
    report_finding(&finding, "out of bounds: %s of %s, outside the %s array of %ju bytes",
                   access_verb(access->type), evidence->element, kinds[access->space],
                   (uintmax_t)guard->size);
}

static const uint64_t *likeliest_start(const struct access *access, const struct guard *guard,
                                       uint64_t base)
{
    const uint64_t *best = NULL;
    int most = 0;
    for (const uint64_t *each = guard->starts; each < guard->starts + guard->places; each++) {
        int count =
            __builtin_popcountll(lanes_touching(access, (struct range){base + *each, guard->size}));
        best = count > most ? each : best;
        most = MAX(most, count);
    }
    return best;
}

/* Returns whether this access strays, or shows that an earlier one did. */
static bool weigh(const struct wave *wave, const struct access *access, struct guard *guard,
                  uint64_t base)
{
    struct evidence *evidence = guard->evidence;
    if (!evidence) {
        evidence = must(calloc(1, sizeof *evidence));
        evidence->lowest_end = UINT64_MAX;
        guard->evidence = evidence;
    }
    FOR_LANES_IN (access->lanes, each) {
        uint64_t address = access_address(access, each);
        evidence->lowest_end = MIN(evidence->lowest_end, address + access->bytes - 1);
        evidence->highest_start = MAX(evidence->highest_start, address);
    }
    const uint64_t *start =
        evidence->start ? evidence->start : likeliest_start(access, guard, base);
    uint64_t inside =
        start ? lanes_touching(access, (struct range){base + *start, guard->size}) : 0;
    int lane = first_stray(wave, access, access->lanes & ~inside);
    if (lane != NO_LANE && !evidence->has_strayed) {
        evidence->has_strayed = true;
        evidence->stray_site = site_of(wave, access->pc, lane);
        evidence->stray_address = access_address(access, (uint64_t)lane);
        evidence->stray_base = base;
    }
    evidence->start = start;
    if (!start || !evidence->has_strayed)
        return false;
    if (evidence->element)
        return lane != NO_LANE;
    if (could_lie_around(guard, evidence->lowest_end, evidence->highest_start))
        return false;
    evidence->element =
        name_element(&evidence->stray_site, access->space, guard,
                     (int64_t)(evidence->stray_address - evidence->stray_base - *start));
    return true;
}

/* Returns whether it has reported the access. */
static bool check_subscript(struct state *state, const struct wave *wave,
                            const struct access *access)
{
    uint64_t key = access->pc + access->space;
    struct recent_guard *recent = &state->recent[key / 4 % RECENT_GUARDS];
    if (recent->key != key)
        *recent = (struct recent_guard){key, guard_of(wave, access)};
    struct guard *guard = recent->guard;
    if (!guard)
        return false;

    uint64_t base = guard->base_register ? private_offset(wave, wave->s[guard->base_register]) : 0;
    const struct evidence *evidence = guard->evidence;
    const uint64_t *start = evidence ? evidence->start : NULL;
    if (start &&
        lanes_touching(access, (struct range){base + *start, guard->size}) == access->lanes)
        return false;

    pthread_mutex_lock(&lock);
    bool is_overrun = weigh(wave, access, guard, base);
    pthread_mutex_unlock(&lock);
    if (is_overrun)
        report_overrun(access, guard);
    return is_overrun;
}

static void check_gaps(const struct layout *layout, const struct wave *wave,
                       const struct access *access)
{
    /* Most accesses are nowhere near, and one lane is enough to tell. */
    uint64_t first = access_address(access, (uint64_t)__builtin_ctzll(access->lanes));
    if (first - layout->data.start >= layout->data.size)
        return;
    uint64_t lanes = lanes_touching(access, layout->data);
    for (unsigned i = 0; i < layout->count && lanes; i++)
        lanes &= ~lanes_touching(access, layout->variables[i].range);
    int lane = first_stray(wave, access, lanes);
    if (lane == NO_LANE)
        return;

    uint64_t address = access_address(access, (uint64_t)lane);
    const struct named_range *before = layout->variables;
    for (const struct named_range *each = before; each < layout->variables + layout->count; each++)
        if (address - each->range.start < address - before->range.start)
            before = each;
    struct site site = site_of(wave, access->pc, access->type->is_scalar ? NO_LANE : lane);
    report_finding(
        &(struct finding){.check = CHECK_BOUNDS, .site = &site, .cure = CURE},
        "out of bounds: %s of %u bytes at offset %ju of the __device__ variable %s of %ju bytes",
        access_verb(access->type), access->bytes, (uintmax_t)(address - before->range.start),
        before->name, (uintmax_t)before->range.size);
}

static void check_access(void *context, struct wave *wave, const struct access *access)
{
    struct state *state = context;
    if (state->layout->has_dwarf && check_subscript(state, wave, access))
        return;
    if (access->space == GLOBAL && state->layout->count)
        check_gaps(state->layout, wave, access);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct state),
    .group_start = start_group,
    .access = check_access,
    .spaces = 1 << GLOBAL | 1 << SHARED | 1 << PRIVATE,
};
