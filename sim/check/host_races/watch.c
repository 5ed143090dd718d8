#include "check/host_races/watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/host_races/footprint.h"
#include "common/fatal.h"
#include "common/hip_call.h"
#include "wave/observer.h"

enum {
    CACHED_TARGETS = 32,
    /* A store, and perhaps a wait for another counter. */
    LONGEST_WAY_TO_WAIT = 12,
    WAIT_BYTES = 4,
    POLLS_OF_WAITING_LAUNCH = 64,
};

struct listed_footprint {
    struct listed_footprint *next;
    struct footprint footprint;
};

/* A launch may talk with the host while it runs, through flags that one of them polls. What the
 * host knows then cannot be seen, so it is taken to know the whole launch and all before it. */
struct launch {
    struct launch *next;
    const void *queue;
    const struct kernel *kernel;
    struct ordering ordering;
    struct listed_footprint *footprints;
    atomic_bool has_fence, stores_for_host, talks_with_host, reads_coherently;
    atomic_uint polls; /* since the host last submitted work */
};

/* The allocation that an instruction has last used. */
struct target_memory {
    uint64_t start, size, last_polled;
    bool is_write, is_seen_by_host, is_for_polling;
    struct footprint *footprint; /* NULL outside any region */
};

struct state {
    const struct kernel *kernel;
    unsigned launches_begun;
    struct launch *launch;
    uint64_t last_store_for_host, last_wait_for_stores; /* addresses in the code */
    struct target_memory targets[CACHED_TARGETS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct launch *launches;
static atomic_uint launches_begun;

static void start_launch(const void *queue, const struct kernel *kernel)
{
    struct launch *launch = must(calloc(1, sizeof *launch));
    launch->queue = queue;
    launch->kernel = kernel;
    order_of_current(queue, &launch->ordering);
    pthread_mutex_lock(&lock);
    launch->next = launches;
    launches = launch;
    launches_begun++;
    pthread_mutex_unlock(&lock);
}

static struct launch **link_to(const struct kernel *kernel)
{
    struct launch **link = &launches;
    while (*link && (*link)->kernel != kernel)
        link = &(*link)->next;
    return link;
}

static void end_launch(const void *queue, const struct kernel *kernel)
{
    (void)queue;
    pthread_mutex_lock(&lock);
    struct launch **link = link_to(kernel), *launch = *link;
    *link = launch->next;
    pthread_mutex_unlock(&lock);

    for (struct listed_footprint *each; (each = launch->footprints); free(each)) {
        footprint_end(&each->footprint, launch->talks_with_host ? NULL : &launch->ordering);
        launch->footprints = each->next;
    }
    free(launch);
}

void forget_polls(void)
{
    pthread_mutex_lock(&lock);
    for (struct launch *each = launches; each; each = each->next)
        each->polls = 0;
    pthread_mutex_unlock(&lock);
}

static bool is_suspect(const void *queue, bool needs_polls)
{
    bool is_found = false;
    pthread_mutex_lock(&lock);
    for (const struct launch *each = launches; each; each = each->next)
        if (each->queue == queue)
            is_found =
                needs_polls ? each->polls >= POLLS_OF_WAITING_LAUNCH : each->reads_coherently;
    pthread_mutex_unlock(&lock);
    return is_found || order_waits_for_value(queue);
}

bool launch_waits(const void *queue)
{
    return is_suspect(queue, true);
}

bool launch_may_wait(const void *queue)
{
    return is_suspect(queue, false);
}

static void start_group(void *context, const struct group *group)
{
    struct state *state = context;
    if (state->kernel == group->kernel && state->launches_begun == launches_begun)
        return;
    pthread_mutex_lock(&lock);
    *state = (struct state){.kernel = group->kernel,
                            .launches_begun = launches_begun,
                            .launch = *link_to(group->kernel)};
    pthread_mutex_unlock(&lock);
}

static void talk_with_host(struct launch *launch)
{
    if (launch->talks_with_host)
        return;
    order_tell_host(&launch->ordering);
    launch->talks_with_host = true;
}

/* A fence and a store to memory that the host sees make a launch talk, in either order. */
static void note_part_of_release(struct launch *launch, atomic_bool *part)
{
    if (!*part)
        *part = true;
    if (launch->has_fence && launch->stores_for_host)
        talk_with_host(launch);
}

static struct footprint *footprint_on(struct launch *launch, const struct region *region,
                                      bool is_write, const struct site *site)
{
    pthread_mutex_lock(&lock);
    struct listed_footprint *each = launch->footprints;
    while (each &&
           (each->footprint.region.start != region->start || each->footprint.is_write != is_write))
        each = each->next;
    if (!each) {
        each = must(malloc(sizeof *each));
        footprint_start(&each->footprint, region, is_write, site);
        each->next = launch->footprints;
        launch->footprints = each;
    }
    pthread_mutex_unlock(&lock);
    return &each->footprint;
}

static struct target_memory look_up(struct launch *launch, const struct wave *wave,
                                    const struct access *access, uint64_t address, bool is_write)
{
    struct region region;
    struct allocation allocation;
    struct target_memory target = {.is_write = is_write, .is_seen_by_host = true};
    if (find_region(address, &region)) {
        target.start = region.start;
        target.size = region.size;
        target.is_for_polling = region.is_for_polling;
        target.footprint = footprint_on(launch, &region, is_write, SITE(wave, access->pc, NO_LANE));
    } else if (memory_allocation_at(address, &allocation)) {
        target.start = allocation.start;
        target.size = allocation.size;
        /* The rest of the host's memory is the runtime's, such as the buffer behind printf. */
        target.is_seen_by_host =
            allocation.home ? allocation.is_fine_grained : allocation.is_registered;
    } else {
        /* With XNACK it may be any page of the process. */
        target.size = (uint64_t)getpagesize();
        target.start = address - address % target.size;
    }
    return target;
}

/* Whether it is atomic or volatile, as far as the instruction shows. */
static bool is_coherent(const struct access_type *type)
{
    bool is_non_temporal = type->cache_bits & (CACHE_SLC | CACHE_NT);
    return type->direction == ATOMIC ||
           (!is_non_temporal && (type->scope >= SCOPE_DEVICE || type->cache_bits & CACHE_DLC));
}

static bool may_poll(const struct access_type *type)
{
    return type->direction == LOAD ||
           (type->direction == ATOMIC && type->atomic_kind != ATOMIC_UPDATE);
}

static bool has_one_address(const struct access *access, uint64_t address)
{
    FOR_LANES_IN (access->lanes, lane)
        if (access_address(access, lane) != address)
            return false;
    return true;
}

/* Before gfx94x an atomic store is a plain one, and on some targets a release is only a wait just
 * before it. */
static void note_store_for_host(struct state *state, const struct access *access, uint64_t address,
                                const struct target_memory *target)
{
    state->last_store_for_host = access->pc;
    note_part_of_release(state->launch, &state->launch->stores_for_host);
    bool may_release = access->pc == state->last_wait_for_stores + WAIT_BYTES &&
                       !target_has(&state->kernel->gpu->target, RELEASE_WRITES_BACK);
    if ((target->is_for_polling || may_release) && access->bytes <= sizeof(uint64_t) &&
        has_one_address(access, address))
        talk_with_host(state->launch);
}

/* Goes by the first lane. Missing where others go can only leave pages open. */
static void note_access(void *context, struct wave *wave, const struct access *access)
{
    struct state *state = context;
    if (!access->lanes || !state->launch)
        return;
    uint64_t address = access_address(access, (uint64_t)__builtin_ctzll(access->lanes));
    bool is_write = access->type->direction != LOAD;
    struct target_memory *target = &state->targets[access->pc / 8 % CACHED_TARGETS];
    if (address - target->start >= target->size || target->is_write != is_write)
        *target = look_up(state->launch, wave, access, address, is_write);
    if (access->type->direction != STORE && is_coherent(access->type) &&
        !state->launch->reads_coherently)
        state->launch->reads_coherently = true;
    if (!target->is_seen_by_host)
        return;

    if (is_coherent(access->type)) {
        talk_with_host(state->launch);
        if (may_poll(access->type) && target->last_polled == address &&
            state->launch->polls < POLLS_OF_WAITING_LAUNCH)
            state->launch->polls++;
        target->last_polled = address;
    } else if (!state->launch->talks_with_host) {
        if (is_write)
            note_store_for_host(state, access, address, target);
        if (target->footprint)
            footprint_add(target->footprint, access);
    }
}

static bool is_fence(const struct effects *effects)
{
    return effects->invalidates >= SCOPE_DEVICE || effects->writes_back >= SCOPE_DEVICE;
}

static bool drains(const struct effects *effects, enum counter counter)
{
    return effects->awaited >> counter & 1 && effects->wait_allows[counter] == 0;
}

static bool is_fence_or_wait(const struct effects *effects)
{
    return is_fence(effects) || drains(effects, COUNTER_LOADS) || drains(effects, COUNTER_STORES);
}

/* A volatile store is a plain one with a wait just after it. */
static void note_instruction(void *context, struct wave *wave, const struct effects *effects)
{
    struct state *state = context;
    const struct target *target = &wave->group->kernel->gpu->target;
    if (!state->launch)
        return;
    if (is_fence(effects)) {
        note_part_of_release(state->launch, &state->launch->has_fence);
    } else if (drains(effects,
                      target_has(target, STORE_COUNTER) ? COUNTER_STORES : COUNTER_LOADS)) {
        state->last_wait_for_stores = effects->pc;
        if (effects->pc - state->last_store_for_host <= LONGEST_WAY_TO_WAIT)
            talk_with_host(state->launch);
    }
}

static void note_copy(const struct copy *copy)
{
    if (!has_regions())
        return;
    struct ordering ordering;
    order_of_current(copy->queue, &ordering);
    add_claim(&(struct claim){copy->to, copy->to + copy->bytes, true, NULL}, &ordering);
    if (copy->from)
        add_claim(&(struct claim){copy->from, copy->from + copy->bytes, false, NULL}, &ordering);
}

static bool note_free(void *pointer, release_function *release)
{
    (void)release;
    remove_region((uintptr_t)pointer);
    return false;
}

static bool is_wanted(void)
{
    return checks_for(CHECK_RACES);
}

/* Below HIP, pinned and managed memory look like the allocations that it makes for itself. */
static void note_hip_call(const struct hip_call *call)
{
    if (call->memory == HIP_PINNED || call->memory == HIP_MANAGED)
        add_region(call->range.address, call->range.bytes, call->is_coherent);
}

OBSERVER = {.is_wanted = is_wanted,
            .hip_call = note_hip_call,
            .state_bytes = sizeof(struct state),
            .group_start = start_group,
            .instruction = note_instruction,
            .wants_instruction = is_fence_or_wait,
            .access = note_access,
            .spaces = 1 << GLOBAL,
            .launch = start_launch,
            .launch_end = end_launch,
            .copy = note_copy,
            .free = note_free,
            .host_learns = lift_claims};
