/* An observer is told what the program does, and changes none of it. Each checker is one. */
#ifndef SIM_OBSERVER_H
#define SIM_OBSERVER_H

#include "wave/effects.h"
#include "wave/step.h"

/* A queue or the host changes a signal, or has waited for one. Of the host this is told only while
 * races are looked for. */
struct signal_use {
    const void *queue; /* NULL for the host */
    uint64_t address;  /* of the signal's value */
    bool was_awaited;
};

/* A queue's indexes stay valid until its end. */
struct queue_view {
    const void *queue;
    const _Atomic uint64_t *read_index, *write_index;
    bool is_for_copies;
};

struct copy {
    const void *queue;
    const struct gpu *gpu;
    uint64_t to, from, bytes; /* a fill is from 0 */
};

/* Instructions that always run one after the other: only the last may branch. */
struct code_stretch {
    unsigned count;
    const struct effects *each;
    void *notes[MAX_OBSERVERS];
};

struct hip_call;
struct vector_clock;

/* Frees an allocation in the runtime. */
typedef void release_function(void *pointer);

/* Any hook may be NULL. Hooks run on many threads at once, but those with a state run on one thread
 * for each workgroup, and the state is that group's own. */
struct observer {
    bool (*is_wanted)(void);

    size_t state_bytes; /* not cleared: it holds what an earlier group left, or at first zeros */
    void (*group_start)(void *state, const struct group *group);
    void (*free_state)(void *state); /* frees what it points to */
    void (*barrier)(void *state, const struct group *group);

    /* These two come before the event. They are steps that are added when code is translated, so
     * they cost nothing unless an observer has them. */
    void (*instruction)(void *state, struct wave *wave, const struct effects *effects);
    void (*access)(void *state, struct wave *wave, const struct access *access);
    /* A bit for each space whose accesses are wanted. Loads of kernel arguments may be left out. */
    unsigned spaces;
    /* Asked once for each instruction, as it is translated. NULL means all. */
    bool (*wants_instruction)(const struct effects *effects);
    /* Comes before each shuffle. If that or an access sets MODE_FOLLOWED in the wave's mode, it
     * comes from then on before each step that has a flow of data. */
    void (*step)(void *state, struct wave *wave, const struct step *step);
    /* Comes before each stretch, for work that need not be done anew at each instruction. The notes
     * start as zeros, last as long as the stretch, and are shared by all threads. They may be NULL.
     */
    void (*stretch)(void *state, struct wave *wave, const struct code_stretch *stretch,
                    void *notes);
    size_t note_bytes;
    /* Comes after each access that may read what another core has just written: an atomic, or a
     * load that bypasses a cache. */
    void (*after_coherent_access)(void *state, struct wave *wave);
    /* A wave arrives at a barrier of the whole grid, and later leaves it. */
    void (*grid_barrier)(void *state, struct wave *wave, bool leaves);

    void (*queue_start)(const struct queue_view *view);
    void (*queue_end)(const void *queue);
    void (*launch)(const void *queue, const struct kernel *kernel);
    void (*launch_end)(const void *queue, const struct kernel *kernel);
    void (*copy)(const struct copy *copy);
    void (*signal)(const struct signal_use *use);
    /* While races are looked for: all that the host knows to be complete, each time that it grows.
     * The hook must not call check/order.h. */
    void (*host_learns)(const struct vector_clock *clock);
    void (*allocation)(void *pointer, size_t size);
    /* Returns true to keep the allocation, and must then call release itself, now or later. */
    bool (*free)(void *pointer, release_function *release);
    /* The driver is asked to free a buffer, whoever allocated it. */
    void (*buffer_end)(uint64_t start);
    /* On the calling thread, once HIP has returned. */
    void (*hip_call)(const struct hip_call *call);
    /* The program ends by itself, and its GPU work is done. */
    void (*exit)(void);
    /* The process ends, whether by itself or after a report. */
    void (*finish)(void);
};

/* Defines an observer, which takes part in every run that wants it:
 *     OBSERVER = {.is_wanted = ..., .access = ...}; */
#define OBSERVER                                                                                   \
    static const struct observer this_observer;                                                    \
    __attribute__((constructor)) static void offer_this_observer(void)                             \
    {                                                                                              \
        observer_offer(&this_observer);                                                            \
    }                                                                                              \
    static const struct observer this_observer

void observer_offer(const struct observer *observer);

/* The rest is for the core. */

extern struct observers {
    unsigned count;
    const struct observer *each[MAX_OBSERVERS];
    unsigned spaces;
    bool want_after_access, want_steps;
    uint32_t stretch_slots;
} observers;

/* Picks the observers that are wanted. Code translated earlier does not call them. */
void observers_install(void);

#define NOTIFY_OBSERVERS(hook, ...)                                                                \
    for (unsigned slot = 0; slot < observers.count; slot++)                                        \
        if (observers.each[slot]->hook)                                                            \
    observers.each[slot]->hook(__VA_ARGS__)

#define NOTIFY_OBSERVERS_OF(group, hook, ...)                                                      \
    NOTIFY_OBSERVERS(hook, (group)->observer_state[slot], __VA_ARGS__)

/* A bit for each observer that wants to see this instruction. */
uint32_t observers_of_instruction(const struct effects *effects);

void observe_group_start(struct group *group);
void observers_free_state(struct group *group);
/* Returns whether an observer keeps the allocation. */
bool observe_free(void *pointer, release_function *release);
void observe_signal(const void *queue, uint64_t address, bool was_awaited);
void observe_exit(void);
void observe_finish(void);

INLINE void observe_access(struct wave *wave, const struct access *access)
{
    for (unsigned slot = 0; slot < observers.count; slot++)
        if (observers.each[slot]->spaces >> access->space & 1)
            observers.each[slot]->access(wave->group->observer_state[slot], wave, access);
}

#endif
