/* Finds uses of undefined values: those from memory that nothing has written, and from a shuffle of
 * an inactive lane. Right programs load such values and drop them, so each is followed, bit by bit,
 * until it decides an address or a branch, or reaches the host. */
#include "check/undefined/accesses.h"
#include "check/undefined/global_memory.h"
#include "check/undefined/state.h"

static void start_group(void *state, const struct group *group)
{
    struct group_shadow *shadow = state;
    shadow->origins.count = 0;
    shadow->waves_with_private = 0;
    shared_reset(&shadow->shared, group->kernel->shared_bytes);
}

static void free_state(void *state)
{
    struct group_shadow *shadow = state;
    free(shadow->origins.each);
    free(shadow->trial);
    shared_free(&shadow->shared);
    for (unsigned i = 0; i < MAX_GROUP_WAVES; i++) {
        private_free(&shadow->private[i]);
        free(shadow->registers[i]);
    }
}

static struct wave *trial_wave(struct group_shadow *group)
{
    if (!group->trial)
        group->trial = must(aligned_alloc(_Alignof(struct wave), sizeof(struct wave)));
    return group->trial;
}

struct moment {
    struct group_shadow *group;
    struct register_shadow *registers;
    struct wave *wave;
    const struct step *step;
};

static void report(const struct moment *now, enum use use, uint64_t lane, struct tag tag)
{
    struct origin origin = origin_of_tag(&now->group->origins, now->wave->group, tag);
    report_use(use, SITE(now->wave, now->step->pc, (int)lane), &origin);
    /* Or all that follows from it would be reported too. */
    forget_origin(now->registers, tag.number);
}

static void report_unsure_lane(const struct moment *now)
{
    uint64_t lanes = unsure_lanes(now->registers, now->wave);
    if (lanes) {
        uint64_t lane = (uint64_t)__builtin_ctzll(lanes);
        report(now, USE_BRANCH, lane, unsure_tag(now->registers, lane));
    }
}

static void check_address(const struct moment *now, uint64_t lanes)
{
    const struct step *step = now->step;
    for (unsigned i = 0; i < FLOW_SOURCES; i++) {
        unsigned words = step->flow.source_words[i];
        uint64_t tainted = lanes & tainted_lanes(now->registers, step->src[i], words);
        if (tainted) {
            uint64_t lane = (uint64_t)__builtin_ctzll(tainted);
            report(now, USE_ADDRESS, lane, tag_at(now->registers, step->src[i], words, lane));
            return;
        }
    }
}

/* In an unsure lane all that the branch has computed is undefined, so an address says nothing new.
 */
static void before_access(const struct moment *now)
{
    const struct step *step = now->step;
    uint64_t active = active_lanes(now->wave);
    check_address(now, active & ~unsure_lanes(now->registers, now->wave));
    if (step->access.direction != LOAD) {
        report_unsure_lane(now);
        return;
    }
    unsigned words = howmany(step->access.bytes, 4);
    define_lanes(now->registers, step->dst, words, active);
    if (!step->access.is_scalar)
        taint_unsure_lanes(now->registers, now->wave, step->dst, words);
}

/* A branch of the whole wave asks whether any bit is set, which one defined bit can settle. Where
 * lanes are unsure, so is each condition, and only their stores tell. */
static void before_branch(const struct moment *now)
{
    place condition = now->step->src[0];
    unsigned words = now->step->flow.source_words[0];
    const uint32_t *values = words_at(now->wave, condition);
    uint64_t bits = join_words(values[0], words > 1 ? values[1] : 0);
    uint64_t undefined = mask_taint(now->registers, condition, words);
    if (undefined && !(bits & ~undefined) && !unsure_lanes(now->registers, now->wave))
        report(now, USE_BRANCH, first_active_lane(now->wave),
               tag_at(now->registers, condition, words, 0));
}

/* With other values, the unsure lanes would have run the code that is now passed over. */
static void before_exec_branch(const struct moment *now)
{
    const struct skipped_code *skipped = (const struct skipped_code *)now->step->src[1];
    if (active_lanes(now->wave) || !unsure_lanes(now->registers, now->wave))
        return;
    if (skipped->has_effect) {
        report_unsure_lane(now);
        return;
    }
    for (unsigned index = 0; index < VECTOR_REGISTERS; index++)
        if (has_register(skipped->writes.vector, index))
            taint_unsure_lanes(now->registers, now->wave, VECTOR_PLACE(index), 1);
}

static void before_call(const struct moment *now)
{
    check_address(now, active_lanes(now->wave));
    if (now->step->dst != SCALAR_PLACE(SLOT_DISCARD))
        report_unsure_lane(now);
    define_lanes(now->registers, now->step->dst, now->step->flow.result_words, 1);
}

static void before_shuffle(struct group_shadow *group, struct wave *wave, const struct step *step)
{
    bool all_are_active = active_lanes(wave) == UINT64_MAX >> (MAX_LANES - wave->lanes);
    uint64_t lanes = all_are_active ? 0 : lanes_reading_inactive(wave, step, trial_wave(group));
    if (is_followed(wave))
        follow_operation(group->registers[wave->index], wave, step, trial_wave(group));
    if (!lanes)
        return;
    /* It is no copy of a structure, so it cannot pass for padding. */
    struct tag tag = {.number =
                          origin_number(&group->origins, &(struct origin){.site.pc = step->pc}),
                      .is_computed = true};
    FOR_LANES_IN (lanes, lane) {
        tag.thread = thread_of(wave, lane);
        set_taint(followed_registers(group, wave), step->dst, 0, lane,
                  (struct taint){UINT32_MAX, tag});
    }
}

static void before_step(void *state, struct wave *wave, const struct step *step)
{
    struct group_shadow *group = state;
    const struct moment now = {group, group->registers[wave->index], wave, step};
    switch (step->flow.rule) {
    case FLOW_SHUFFLE:
        before_shuffle(group, wave, step);
        break;
    case FLOW_ACCESS:
        before_access(&now);
        break;
    case FLOW_BRANCH:
        before_branch(&now);
        break;
    case FLOW_EXEC_BRANCH:
        before_exec_branch(&now);
        break;
    case FLOW_CALL:
        before_call(&now);
        break;
    default:
        follow_operation(now.registers, wave, step, trial_wave(group));
    }
}

static void add_allocation(void *pointer, size_t size)
{
    (void)size;
    global_add((uintptr_t)pointer);
}

/* Another checker may keep the buffer for a long while yet. */
static bool remove_allocation(void *pointer, release_function *release)
{
    (void)release;
    global_remove((uintptr_t)pointer);
    return false;
}

static bool is_wanted(void)
{
    return checks_for(CHECK_UNDEFINED);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct group_shadow),
    .group_start = start_group,
    .free_state = free_state,
    .access = follow_access,
    .spaces = 1 << GLOBAL | 1 << SHARED | 1 << PRIVATE,
    .step = before_step,
    .copy = global_follow_copy,
    .allocation = add_allocation,
    .free = remove_allocation,
    .buffer_end = global_remove,
};
