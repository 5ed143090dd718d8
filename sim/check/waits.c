/* Finds a register that is used while a load to it may still be under way.
 *
 * Which loads are under way depends only on the path that a wave has taken. So each stretch of code
 * is worked through once for each set of loads with which waves enter it, and the outcome noted. */
#include <stdio.h>

#include "common/intern.h"
#include "report/finding.h"
#include "wave/observer.h"

enum {
    MOST_LOADS = 128,
    MOST_COUNTED = 63, /* no counter goes higher, so an older access has completed */
    NOTES = 16,
};

/* It has no padding, since it is part of a key. */
struct load {
    uint64_t pc;
    uint16_t first, count; /* of registers */
    uint8_t counter;
    uint8_t later; /* accesses on the same counter that complete after this one */
    uint16_t is_scalar;
};

/* Oldest first. A pointer to one is NULL for no loads. */
struct loads {
    uint64_t count;
    struct load each[MOST_LOADS];
};

struct state {
    const struct loads *under_way[MAX_GROUP_WAVES];
    struct loads unnoted[MAX_GROUP_WAVES]; /* for a stretch whose notes are full */
};

struct notes {
    atomic_uint taken;
    struct note {
        const struct loads *before, *after;
        atomic_bool is_ready;
    } each[NOTES];
};

static bool is_wanted(void)
{
    return checks_for(CHECK_WAITS);
}

static void start_group(void *state, const struct group *group)
{
    for (unsigned i = 0; i < group->wave_count; i++)
        ((struct state *)state)->under_way[i] = NULL;
}

static size_t size_of(const struct loads *loads)
{
    return offsetof(struct loads, each) + loads->count * sizeof *loads->each;
}

static void forget(struct loads *loads, size_t index)
{
    memmove(&loads->each[index], &loads->each[index + 1],
            (--loads->count - index) * sizeof *loads->each);
}

static const uint64_t *registers_like(const struct load *load, const struct register_set *set)
{
    return load->is_scalar ? set->scalar : set->vector;
}

/* Returns one of the load's registers that is in the set, or -1. */
static int register_among(const struct load *load, const struct register_set *set)
{
    const uint64_t *registers = registers_like(load, set);
    bool is_picked_at_run_time = registers[0] == UINT64_MAX;
    for (unsigned i = load->first; i < load->first + load->count && !is_picked_at_run_time; i++)
        if (has_register(registers, i))
            return (int)i;
    return -1;
}

/* Scalar loads complete in any order. All else on a counter completes in the order of issue. */
static bool completes_after(const struct effects *effects, const struct load *load)
{
    return effects->counted_by >> load->counter & 1 && !load->is_scalar &&
           has_register(effects->reads.scalar, SLOT_EXEC);
}

static const char *wait_for(const struct target *target, enum counter counter)
{
    static const char *const split[COUNTERS] = {[COUNTER_LOADS] = "s_wait_loadcnt 0",
                                                [COUNTER_SHARED] = "s_wait_dscnt 0",
                                                [COUNTER_SCALAR] = "s_wait_kmcnt 0"};
    if (target_has(target, SCALAR_COUNTER))
        return split[counter];
    return counter == COUNTER_LOADS ? "s_waitcnt vmcnt(0)" : "s_waitcnt lgkmcnt(0)";
}

/* Returns whether the instruction comes too early. */
static bool check_use(const struct wave *wave, const struct effects *effects,
                      const struct load *load)
{
    int read = register_among(load, &effects->reads);
    int written = completes_after(effects, load) ? -1 : register_among(load, &effects->writes);
    if (read < 0 && written < 0)
        return false;

    int index = read < 0 ? written : read, per_file = VECTOR_REGISTERS / 2;
    char cure[128];
    snprintf(cure, sizeof cure,
             "put %s between them; the compiler adds no wait for a load in inline assembly",
             wait_for(&wave->group->kernel->gpu->target, load->counter));
    const char *file = load->is_scalar ? "s" : index < per_file ? "v" : "a";
    report_finding(&(struct finding){.check = CHECK_WAITS,
                                     .site = SITE(wave, effects->pc, NO_LANE),
                                     .other_site = SITE(wave, load->pc, NO_LANE),
                                     .other_role = "loaded",
                                     .cure = cure},
                   "missing wait: %s%d is %s while a load to it may still be under way", file,
                   index % per_file, read < 0 ? "overwritten" : "read");
    return true;
}

static bool has_completed(const struct load *load, const struct effects *effects)
{
    return load->later > MOST_COUNTED || (effects->awaited >> load->counter & 1 &&
                                          load->later >= effects->wait_allows[load->counter]);
}

/* A flat load is on two counters. The first is the one that covers global memory. */
static void add_load(struct loads *loads, const struct effects *effects)
{
    struct load load = {.pc = effects->pc,
                        .counter = (uint8_t)__builtin_ctz(effects->counted_by),
                        .is_scalar = !has_register(effects->reads.scalar, SLOT_EXEC)};
    for (unsigned i = load.is_scalar ? SLOT_MASK : VECTOR_REGISTERS; i-- > 0;) {
        if (has_register(registers_like(&load, &effects->writes), i)) {
            load.first = (uint16_t)i;
            load.count++;
        }
    }
    if (load.count == 0)
        return;
    if (loads->count == MOST_LOADS)
        forget(loads, 0);
    loads->each[loads->count++] = load;
}

/* Returns whether the stretch has no bug. */
static bool work_through(struct loads *loads, const struct wave *wave,
                         const struct code_stretch *stretch)
{
    /* There, code may use one half of a register while the other is being loaded. */
    bool has_halves = target_has(&wave->group->kernel->gpu->target, HALF_REGISTERS);
    bool is_right = true;
    for (const struct effects *each = stretch->each; each < stretch->each + stretch->count;
         each++) {
        for (size_t i = loads->count; i-- > 0;) {
            struct load *load = &loads->each[i];
            bool is_early = check_use(wave, each, load);
            load->later += completes_after(each, load);
            if (is_early || has_completed(load, each))
                forget(loads, i);
            is_right &= !is_early;
        }
        if (each->counted_by && !(has_halves && each->loads_half_register))
            add_load(loads, each);
    }
    return is_right;
}

/* Equal sets give equal pointers. */
static const struct loads *lasting(const struct loads *loads)
{
    static struct intern_table sets;
    return loads && loads->count ? (const void *)intern(&sets, loads, size_of(loads))->key : NULL;
}

__attribute__((noinline)) static const struct loads *
find_outcome(struct state *state, const struct wave *wave, const struct code_stretch *stretch,
             struct notes *notes)
{
    const struct loads *before = state->under_way[wave->index];
    struct loads *after = &state->unnoted[wave->index];
    bool has_room = notes && notes->taken < NOTES;
    if (has_room && before == after)
        before = lasting(before);
    if (!before)
        after->count = 0;
    else if (before != after)
        memcpy(after, before, size_of(before));

    /* A bug is not noted, so that each wave with it is counted. */
    unsigned index = work_through(after, wave, stretch) && has_room ? notes->taken++ : NOTES;
    if (index >= NOTES)
        return after->count ? after : NULL;
    struct note *note = &notes->each[index];
    note->before = before;
    note->after = lasting(after);
    note->is_ready = true;
    return note->after;
}

static void enter_stretch(void *state, struct wave *wave, const struct code_stretch *stretch,
                          void *notes)
{
    const struct loads **under_way = &((struct state *)state)->under_way[wave->index];
    const struct notes *known = notes;
    for (unsigned i = 0; known && i < NOTES && known->each[i].is_ready; i++) {
        if (known->each[i].before == *under_way) {
            *under_way = known->each[i].after;
            return;
        }
    }
    *under_way = find_outcome(state, wave, stretch, notes);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct state),
    .group_start = start_group,
    .stretch = enter_stretch,
    .note_bytes = sizeof(struct notes),
};
