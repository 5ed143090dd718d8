/* The barriers of the Global Wave Sync unit, on which a cooperative launch's grid waits. */
#include <pthread.h>

#include "isa/ordering.h"
#include "wave/observer.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct barrier {
    uint32_t others; /* the waves still to come, less one */
    _Atomic uint32_t round;
} barriers[MAX_GPUS][GRID_BARRIERS];

static struct barrier *barrier_of(const struct wave *wave, const struct step *step)
{
    uint64_t index = bit_field(wave->s[SLOT_M0], 16, 6) + step->given.offset;
    return &barriers[wave->worker->gpu->index][index % GRID_BARRIERS];
}

static uint32_t count_of(struct wave *wave, const struct step *step)
{
    return words_at(wave, step->src[0])[first_active_lane(wave)];
}

static STEP(initialise)
{
    pthread_mutex_lock(&lock);
    barrier_of(wave, step)->others = count_of(wave, step);
    pthread_mutex_unlock(&lock);
    return proceed(wave, step);
}

/* The last wave to arrive sets the count for the next round. */
static STEP(arrive)
{
    struct barrier *barrier = barrier_of(wave, step);
    NOTIFY_OBSERVERS_OF(wave->group, grid_barrier, wave, false);
    pthread_mutex_lock(&lock);
    wave->grid_barrier_round = barrier->round;
    if (barrier->others-- == 0) {
        barrier->others = count_of(wave, step);
        barrier->round++;
    }
    pthread_mutex_unlock(&lock);
    return proceed(wave, step);
}

static STEP(await_others)
{
    if (barrier_of(wave, step)->round == wave->grid_barrier_round)
        return stop_wave(wave, WAVE_POLLING, step);
    NOTIFY_OBSERVERS_OF(wave->group, grid_barrier, wave, true);
    return proceed(wave, step);
}

static void one_step(struct emitter *e, step_function *run)
{
    note_shared_counter(e);
    struct step *step = emit(e, run);
    step->src[0] = vector_read(e, operand_at(e, 0));
    step->given.offset = (uint64_t)claim_number(e->instruction, "offset", 0);
    ignore_modifiers(e->instruction, "gds");
    note_read(e, SLOT_M0, 1);
}

static void arrive_and_wait(struct emitter *e, step_function *run)
{
    one_step(e, run);
    one_step(e, await_others);
}

static const struct translator translators[] = {
    {"ds_gws_init", one_step, initialise},
    {"ds_gws_barrier", arrive_and_wait, arrive},
};

bool translate_grid_barrier(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
