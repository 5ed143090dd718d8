/* Finds barriers that some threads of a block skip before they go on working.
 *
 * A thread that has returned misses barriers too, and may do so. Compilers also move its last work
 * past them. So a thread has gone on only if it comes to a later barrier, or makes an access that
 * the threads at the barrier make after it. */
#include "check/barriers/source_order.h"
#include "report/finding.h"
#include "wave/observer.h"

enum {
    WORK_SLOTS = 1024,
    NOBODY = -1,
};

#define CURE                                                                                       \
    "move the barrier out of the branch or loop, so that all threads of the block come to it "     \
    "equally often"

struct progress {
    const struct wave *wave;
    uint64_t barrier_pc;
    uint64_t present;   /* the lanes that are on at the coming barrier */
    uint64_t absent;    /* those that have missed one */
    struct site missed; /* with a thread that was there */
    uint32_t ended_in;  /* a round */

    /* See weigh_doubt. */
    uint64_t doubtful;
    bool exec_has_changed;
    const struct effects *last_change, *save_before_it, *save_since;
};

/* Who has run an instruction that accesses memory, in the last round in which anyone did. */
struct work {
    uint64_t key;
    uint32_t round, waves;
    int absentee; /* a thread among them that has missed a barrier */
    uint16_t first_thread;
    bool by_others;
};

struct state {
    uint32_t round; /* counts barriers and groups, so that old work need not be cleared */
    uint32_t arrived_waves, ended_waves;
    bool has_absent_lanes;
    uint64_t reported_barrier;
    struct progress waves[MAX_GROUP_WAVES];
    struct work work[WORK_SLOTS];
};

static bool is_wanted(void)
{
    return checks_for(CHECK_BARRIERS);
}

static void start_group(void *opaque, const struct group *group)
{
    struct state *state = opaque;
    state->round++;
    state->arrived_waves = state->ended_waves = 0;
    state->has_absent_lanes = false;
    state->reported_barrier = 0;
    for (struct progress *each = state->waves; each < state->waves + group->wave_count; each++) {
        each->absent = each->doubtful = 0;
        each->last_change = each->save_before_it = each->save_since = NULL;
    }
}

static uint64_t lanes_of(const struct group *group, unsigned wave)
{
    unsigned lanes = group->kernel->lanes;
    return UINT64_MAX >> (MAX_LANES - MIN(group->threads - wave * lanes, lanes));
}

static unsigned first_thread(const struct group *group, unsigned wave, uint64_t lanes)
{
    return wave * group->kernel->lanes + (unsigned)__builtin_ctzll(lanes);
}

/* An address alone does not say where a wave is: without optimisation, every __syncthreads is a
 * call of the same function. */
static uint64_t position_of(const struct wave *wave, uint64_t pc)
{
    for (unsigned i = 0; i < MIN(wave->call_depth, CALLS_FOLLOWED); i++)
        pc += (wave->calls[i].return_address << i) * UINT64_C(0x9e3779b97f4a7c15);
    return pc;
}

/* All that the thread does from here on would be the same bug again. */
__attribute__((noinline)) static void report_skip(struct state *state, const struct wave *wave,
                                                  uint64_t pc, unsigned thread, const char *deed)
{
    const struct site *barrier = &state->waves[thread / wave->lanes].missed;
    if (state->reported_barrier == site_key(barrier))
        return;
    state->reported_barrier = site_key(barrier);

    /* The wave at hand has come by the same calls as the thread. */
    struct site site = site_of(wave, pc, NO_LANE), own = site_of_thread(wave->group, thread, pc);
    memcpy(site.thread, own.thread, sizeof site.thread);
    site.wave = own.wave;
    report_finding(&(struct finding){.check = CHECK_BARRIERS,
                                     .site = barrier,
                                     .other_site = &site,
                                     .other_role = "the thread that skips it goes on",
                                     .cure = CURE},
                   "skipped barrier: a thread of the block passes it by, and then %s", deed);
}

static bool writes_exec(const struct effects *effects)
{
    return has_register(effects->writes.scalar, SLOT_EXEC);
}

/* Whether two sets share a scalar register that may hold a saved mask. */
static bool share_mask_register(const struct register_set *a, const struct register_set *b)
{
    uint64_t below_ttmp = (UINT64_C(1) << SLOT_TTMP % 64) - 1;
    return a->scalar[0] & b->scalar[0] || a->scalar[1] & b->scalar[1] & below_ttmp;
}

static bool reads_vectors(const struct effects *effects)
{
    uint64_t any = 0;
    for (size_t i = 0; i < LENGTH(effects->reads.vector); i++)
        any |= effects->reads.vector[i];
    return any;
}

static bool saves_exec(const struct effects *effects)
{
    return has_register(effects->reads.scalar, SLOT_EXEC) &&
           share_mask_register(&effects->writes, &effects->writes) && !reads_vectors(effects);
}

static bool wants_instruction(const struct effects *effects)
{
    return effects->control > CONTROL_BRANCH || writes_exec(effects) || saves_exec(effects);
}

static void end_doubt(struct progress *progress, const struct wave *wave)
{
    progress->absent &= ~(progress->doubtful & active_lanes(wave));
    progress->doubtful = 0;
}

/* In `if (a) { if (b) work(); barrier(); }` the compiler may leave the lanes without b off until
 * the outer branch ends, since a barrier does not care. So lanes that come back right after a
 * barrier have skipped it only if the branch that ends is the one that began last. */
__attribute__((noinline)) static void
weigh_doubt(struct progress *progress, const struct wave *wave, const struct effects *effects)
{
    if (progress->exec_has_changed) {
        end_doubt(progress, wave);
    } else if (writes_exec(effects)) {
        const struct effects *last = progress->last_change;
        const struct effects *save = last && saves_exec(last) ? last : progress->save_before_it;
        if (saves_exec(effects) || (save && share_mask_register(&save->writes, &effects->reads)))
            progress->doubtful = 0;
        progress->exec_has_changed = true;
    }
}

/* Takes an instruction that changes EXEC or saves it. */
static void watch_exec(struct progress *progress, const struct wave *wave,
                       const struct effects *effects)
{
    if (progress->doubtful)
        weigh_doubt(progress, wave, effects);
    if (writes_exec(effects)) {
        progress->last_change = effects;
        progress->save_before_it = progress->save_since;
        progress->save_since = NULL;
    } else {
        progress->save_since = effects;
    }
}

/* Out of line, so that the far more frequent changes of EXEC stay cheap. */
__attribute__((noinline)) static void arrive(struct state *state, const struct wave *wave,
                                             uint64_t pc)
{
    struct progress *progress = &state->waves[wave->index];
    if (progress->exec_has_changed)
        end_doubt(progress, wave);
    state->arrived_waves |= 1U << wave->index;
    progress->wave = wave;
    progress->barrier_pc = pc;
    progress->present = active_lanes(wave);

    uint64_t late = progress->present & progress->absent;
    if (late)
        report_skip(state, wave, pc, first_thread(wave->group, wave->index, late),
                    "waits at a later one");
    progress->absent &= ~late;
}

static void see_instruction(void *opaque, struct wave *wave, const struct effects *effects)
{
    struct state *state = opaque;
    struct progress *progress = &state->waves[wave->index];
    if (effects->control == CONTROL_NONE)
        watch_exec(progress, wave, effects);
    else if (effects->control == CONTROL_BARRIER)
        arrive(state, wave, effects->pc);
    else
        end_doubt(progress, wave);
}

static struct site barrier_site(const struct progress *progress)
{
    return site_of(progress->wave, progress->barrier_pc, __builtin_ctzll(progress->present));
}

/* A GPU only counts the waves that arrive, so it lets those at different barriers go on. */
static void compare_barriers(const struct progress *progress, const struct progress *other)
{
    struct site site = barrier_site(progress), other_site = barrier_site(other);
    if (!relation_in_source(&site, &other_site).is_other_statement)
        return;
    report_finding(&(struct finding){.check = CHECK_BARRIERS,
                                     .site = &site,
                                     .other_site = &other_site,
                                     .other_role = "the other barrier",
                                     .cure = CURE},
                   "mismatched barriers: threads of one block wait at different ones");
}

/* Returns a wave that has come to the barrier with a lane on, or NOBODY. */
static int find_leader(struct state *state, const struct group *group)
{
    int leader = NOBODY;
    for (unsigned i = group->wave_count; i-- > 0;) {
        struct progress *progress = &state->waves[i];
        progress->present &= state->arrived_waves >> i & 1 ? lanes_of(group, i) : 0;
        if (progress->present)
            leader = (int)i;
    }
    return leader;
}

static void take_attendance(struct state *state, const struct group *group, unsigned leader)
{
    const struct progress *leading = &state->waves[leader];
    uint64_t position = position_of(leading->wave, leading->barrier_pc);
    for (unsigned i = 0; i < group->wave_count; i++) {
        struct progress *progress = &state->waves[i];
        if (progress->present && position_of(progress->wave, progress->barrier_pc) != position)
            compare_barriers(progress, leading);

        uint64_t missing = lanes_of(group, i) & ~progress->present & ~progress->absent;
        if (!missing)
            continue;
        progress->absent |= missing;
        progress->missed = barrier_site(leading);
        if (state->arrived_waves >> i & 1) {
            state->has_absent_lanes = true;
            progress->doubtful |= missing;
            progress->exec_has_changed = false;
        } else {
            state->ended_waves |= 1U << i;
            progress->ended_in = state->round;
        }
    }
}

static void open_barrier(void *opaque, const struct group *group)
{
    struct state *state = opaque;
    int leader = find_leader(state, group);
    if (leader != NOBODY)
        take_attendance(state, group, (unsigned)leader);
    state->arrived_waves = 0;
    state->round++;
}

/* Compilers merge the store before an early return with the kernel's last. Only the source can tell
 * that from work after the barrier. */
__attribute__((noinline)) static void judge_work(struct state *state, const struct wave *wave,
                                                 const struct access *access, unsigned thread)
{
    unsigned skipper = thread / wave->lanes;
    struct relation relation =
        relation_in_source(SITE(wave, access->pc, NO_LANE), &state->waves[skipper].missed);
    bool came_first = relation.is_earlier && state->ended_waves >> skipper & 1;
    if (access->space == SHARED ? !came_first : relation.is_later)
        report_skip(state, wave, access->pc, thread,
                    access->space == SHARED ? "uses shared memory" : "uses global memory");
}

/* Whether only waves that were about to end did the work. */
static bool was_last_work(const struct state *state, const struct work *work)
{
    if (!work->waves || work->waves & ~state->ended_waves)
        return false;
    FOR_LANES_IN (work->waves, wave)
        if (state->waves[wave].ended_in != work->round)
            return false;
    return true;
}

static void see_access(void *opaque, struct wave *wave, const struct access *access)
{
    struct state *state = opaque;
    struct progress *progress = &state->waves[wave->index];
    if (access->type->is_scalar)
        return;
    if (progress->doubtful)
        end_doubt(progress, wave);

    uint64_t key = position_of(wave, access->pc);
    struct work *work = &state->work[key / sizeof(uint64_t) % WORK_SLOTS];
    uint64_t absent = access->lanes & progress->absent;
    if (work->round != state->round) {
        if (work->key == key && absent != access->lanes && was_last_work(state, work))
            judge_work(state, wave, access, work->first_thread);
        *work = (struct work){.key = key, .round = state->round, .absentee = NOBODY};
        work->first_thread = (uint16_t)first_thread(wave->group, wave->index, access->lanes);
    } else if (work->key != key) {
        return;
    }
    work->waves |= 1U << wave->index;

    if (!state->has_absent_lanes || (work->by_others && work->absentee != NOBODY))
        return;
    work->by_others |= absent != access->lanes;
    if (absent)
        work->absentee = (int)first_thread(wave->group, wave->index, absent);
    if (work->by_others && work->absentee != NOBODY)
        judge_work(state, wave, access, (unsigned)work->absentee);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct state),
    .group_start = start_group,
    .barrier = open_barrier,
    .instruction = see_instruction,
    .wants_instruction = wants_instruction,
    .access = see_access,
    .spaces = 1 << GLOBAL | 1 << SHARED,
};
