#include "queues/group.h"

#include <stdlib.h>

#include "common/fatal.h"
#include "report/finding.h"
#include "wave/observer.h"
#include "wave/step.h"

/* Not cleared: most of a wave's registers are never touched, and so take no memory. */
static void *allocate_aligned(size_t size, size_t cleared)
{
    return memset(must(aligned_alloc(64, size)), 0, cleared);
}

static struct group *take_group(struct worker *worker)
{
    struct group *group = worker->spare_groups;
    if (!group)
        return allocate_aligned(sizeof *group, offsetof(struct group, thread_ids));
    worker->spare_groups = group->next;
    return group;
}

static struct wave *take_wave(struct worker *worker)
{
    struct wave *wave = worker->spare_waves;
    if (!wave)
        return allocate_aligned(sizeof *wave, offsetof(struct wave, temporary));
    worker->spare_waves = wave->next_spare;
    return wave;
}

static void put_wave(struct worker *worker, struct wave *wave)
{
    wave->next_spare = worker->spare_waves;
    worker->spare_waves = wave;
}

void group_end(struct group *group)
{
    for (unsigned i = 0; i < group->live; i++)
        put_wave(group->worker, group->waves[i]);
    group->next = group->worker->spare_groups;
    group->worker->spare_groups = group;
}

void worker_clear(struct worker *worker)
{
    while (worker->spare_groups) {
        struct group *group = take_group(worker);
        observers_free_state(group);
        free(group);
    }
    while (worker->spare_waves) {
        struct wave *wave = take_wave(worker);
        free(wave->private_memory);
        free(wave);
    }
}

/* Packed ids hold only the axes that the kernel asks for. */
static void number_threads(struct group *group, unsigned packed_axes)
{
    uint32_t packed_bits = bit_field(UINT32_MAX, 0, 10 * MAX(packed_axes, 1));
    unsigned thread = 0;
    for (uint32_t z = 0; z < group->size[2]; z++) {
        for (uint32_t y = 0; y < group->size[1]; y++) {
            for (uint32_t x = 0; x < group->size[0]; x++, thread++) {
                group->thread_ids[0][thread] = (x | y << 10 | z << 20) & packed_bits;
                group->thread_ids[1][thread] = y;
                group->thread_ids[2][thread] = z;
            }
        }
    }
    group->threads = thread;
    group->packed_axes = packed_axes;
}

/* The last group along each axis may be smaller than the others. */
static void place_in_grid(struct group *group, const struct dispatch *dispatch, uint64_t index)
{
    bool packed = target_has(&dispatch->kernel.gpu->target, PACKED_THREAD_IDS);
    unsigned packed_axes = packed ? dispatch->thread_id_dimensions : 0;
    bool same_shape = packed_axes == group->packed_axes;
    for (int i = 0; i < 3; i++) {
        uint32_t count = dispatch->group_counts[i], full = dispatch->group_size[i];
        uint64_t rest = index < count || count == 0 ? 0 : index / count;
        group->id[i] = (uint32_t)(index - rest * count);
        index = rest;
        uint32_t size = MIN(full, dispatch->grid[i] - group->id[i] * full);
        same_shape = same_shape && size == group->size[i];
        group->size[i] = size;
    }
    if (!same_shape)
        number_threads(group, packed_axes);
}

struct group *group_start(struct worker *worker, const struct dispatch *dispatch, uint64_t index)
{
    struct group *group = take_group(worker);
    group->worker = worker;
    group->kernel = &dispatch->kernel;
    place_in_grid(group, dispatch, index);
    group->wave_count = howmany(group->threads, dispatch->kernel.lanes);
    group->started = group->live = 0;
    if (observers.count)
        observe_group_start(group);
    return group;
}

static void provide_private_memory(struct wave *wave, uint32_t bytes_per_lane)
{
    if (wave->private_capacity < bytes_per_lane) {
        free(wave->private_memory);
        wave->private_memory = must(calloc(bytes_per_lane, MAX_LANES));
        wave->private_capacity = bytes_per_lane;
    }
}

static void set_group_ids(struct wave *wave, const struct dispatch *dispatch)
{
    const struct target *target = &dispatch->kernel.gpu->target;
    const uint32_t *id = wave->group->id;
    uint32_t *ttmp = &wave->s[SLOT_TTMP];
    if (target_has(target, GROUP_IDS_IN_TTMP)) {
        ttmp[7] = dispatch->group_id_sgpr[2] >= 0 ? (id[1] & 0xffff) | id[2] << 16 : id[1];
        ttmp[8] = wave->index << 25;
        ttmp[9] = id[0];
        return;
    }
    if (target_has(target, IDS_ALSO_IN_TTMP)) {
        memcpy(&ttmp[8], id, 3 * sizeof *id);
        ttmp[11] = wave->index;
    }
    for (int i = 0; i < 3; i++)
        if (dispatch->group_id_sgpr[i] >= 0)
            wave->s[dispatch->group_id_sgpr[i]] = id[i];
}

static void set_scalar_registers(struct wave *wave, const struct dispatch *dispatch)
{
    const struct group *group = wave->group;
    memcpy(wave->s, dispatch->user_sgprs, sizeof dispatch->user_sgprs);
    set_group_ids(wave, dispatch);
    if (dispatch->group_info_sgpr >= 0)
        wave->s[dispatch->group_info_sgpr] = (uint32_t)(wave->index == 0) << 31 | group->wave_count;

    unsigned threads = MIN(group->threads - wave->index * wave->lanes, wave->lanes);
    uint64_t exec = UINT64_MAX >> (MAX_LANES - threads);
    memcpy(&wave->s[SLOT_EXEC], &exec, sizeof exec);
    wave->s[SLOT_MODE] = dispatch->mode;
}

VECTORISED static struct wave *start_wave(struct group *group, const struct dispatch *dispatch)
{
    struct wave *wave = take_wave(group->worker);
    wave->group = group;
    wave->worker = group->worker;
    wave->index = settings.has_seed ? group->starting_order[group->started] : group->started;
    group->started++;
    wave->call_depth = 0;
    wave->lanes = dispatch->kernel.lanes;
    wave->resume = dispatch->entry;
    wave->state = WAVE_READY;
    wave->barrier_phase = BEFORE_BARRIER;
    wave->turn_left = TURN_LENGTH;
    wave->polls = wave->awaits_host = wave->has_left_stretch = false;
    provide_private_memory(wave, dispatch->kernel.private_bytes);
    set_scalar_registers(wave, dispatch);

    unsigned rows = group->packed_axes ? 1 : dispatch->thread_id_dimensions;
    for (unsigned i = 0; i < rows; i++)
        for (unsigned lane = 0; lane < wave->lanes; lane += HALF_WAVE)
            copy_half(&wave->v[i][lane], &group->thread_ids[i][wave->index * wave->lanes + lane]);
    return wave;
}

static void run_wave(struct wave *wave)
{
    for (const struct step *step = wave->resume; step;)
        step = step->run(wave, step);
}

static void give_turn(struct wave *wave, struct dispatch *dispatch)
{
    if (!settings.keep_going)
        run_wave(wave);
    else if (!dispatch->has_failed && !completes(run_wave, wave))
        dispatch->has_failed = true;
}

static void shuffle_waves(struct group *group, struct shuffler *shuffler)
{
    if (group->started == 0) {
        shuffle(shuffler, group->starting_order, group->wave_count);
        return;
    }
    uint16_t order[MAX_GROUP_WAVES];
    struct wave *before[MAX_GROUP_WAVES];
    shuffle(shuffler, order, group->live);
    memcpy(before, group->waves, sizeof before);
    for (unsigned i = 0; i < group->live; i++)
        group->waves[i] = before[order[i]];
}

/* Gives each wave one turn. A wave starts only when its turn comes, so in a kernel without
 * barriers all of them use the same registers, which stay in the host's cache. */
static void run_round(struct group *group, struct dispatch *dispatch, unsigned *states)
{
    unsigned waiting = group->live, kept = 0;
    for (unsigned i = 0; i < waiting || group->started < group->wave_count; i++) {
        struct wave *wave = i < waiting ? group->waves[i] : start_wave(group, dispatch);
        if (wave->state != WAVE_AT_BARRIER)
            give_turn(wave, dispatch);
        *states |= 1U << wave->state;
        if (wave->state == WAVE_ENDED)
            put_wave(group->worker, wave);
        else
            group->waves[kept++] = wave;
    }
    group->live = kept;
}

/* A barrier does not wait for waves that have ended. */
static bool all_have_arrived(const struct group *group)
{
    for (unsigned i = 0; i < group->live; i++)
        if (group->waves[i]->state != WAVE_AT_BARRIER &&
            group->waves[i]->barrier_phase != BARRIER_SIGNALLED)
            return false;
    return true;
}

static void open_barrier(struct group *group)
{
    for (unsigned i = 0; i < group->live; i++) {
        struct wave *wave = group->waves[i];
        if (wave->state == WAVE_AT_BARRIER)
            wave->state = WAVE_READY;
        else
            wave->barrier_phase = BARRIER_COMPLETE;
    }
    NOTIFY_OBSERVERS_OF(group, barrier, group);
}

enum progress group_run(struct group *group, struct dispatch *dispatch)
{
    worker_drop_stale_mappings(group->worker);
    for (;;) {
        unsigned states = 0;
        if (settings.has_seed)
            shuffle_waves(group, &dispatch->shuffler);
        run_round(group, dispatch, &states);
        if (group->live == 0 || dispatch->has_failed)
            return GROUP_FINISHED;
        bool all_at_barrier = !(states & (1U << WAVE_READY | 1U << WAVE_POLLING));
        bool opens = all_at_barrier || (states & 1U << WAVE_AT_BARRIER && all_have_arrived(group));
        if (opens)
            open_barrier(group);
        if (!all_at_barrier)
            return opens || states & 1U << WAVE_READY ? GROUP_BUSY : GROUP_WAITING;
    }
}
