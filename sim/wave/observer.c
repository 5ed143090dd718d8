#include "wave/observer.h"

#include <stdlib.h>

#include "common/fatal.h"

struct observers observers;

static const struct observer *offered[MAX_OBSERVERS];
static unsigned offered_count;

void observer_offer(const struct observer *observer)
{
    if (offered_count == MAX_OBSERVERS)
        fatal("there are more than MAX_OBSERVERS observers");
    offered[offered_count++] = observer;
}

void observers_install(void)
{
    observers = (struct observers){0};
    for (unsigned i = 0; i < offered_count; i++) {
        if (offered[i]->is_wanted()) {
            observers.stretch_slots |= (uint32_t)(offered[i]->stretch != NULL) << observers.count;
            observers.each[observers.count++] = offered[i];
            observers.want_steps |= offered[i]->step != NULL;
            observers.spaces |= offered[i]->spaces;
            observers.want_after_access |= offered[i]->after_coherent_access != NULL;
        }
    }
}

uint32_t observers_of_instruction(const struct effects *effects)
{
    uint32_t slots = 0;
    for (unsigned slot = 0; slot < observers.count; slot++) {
        const struct observer *each = observers.each[slot];
        if (each->instruction && (!each->wants_instruction || each->wants_instruction(effects)))
            slots |= 1U << slot;
    }
    return slots;
}

void observe_group_start(struct group *group)
{
    for (unsigned slot = 0; slot < observers.count; slot++) {
        size_t bytes = roundup(observers.each[slot]->state_bytes, 64);
        if (bytes && !group->observer_state[slot])
            group->observer_state[slot] = memset(must(aligned_alloc(64, bytes)), 0, bytes);
    }
    NOTIFY_OBSERVERS_OF(group, group_start, group);
}

void observers_free_state(struct group *group)
{
    for (unsigned slot = 0; slot < observers.count; slot++)
        if (observers.each[slot]->free_state && group->observer_state[slot])
            observers.each[slot]->free_state(group->observer_state[slot]);
    for (unsigned slot = 0; slot < MAX_OBSERVERS; slot++)
        free(group->observer_state[slot]);
}

bool observe_free(void *pointer, release_function *release)
{
    bool kept = false;
    for (unsigned slot = 0; slot < observers.count; slot++)
        if (observers.each[slot]->free)
            kept |= observers.each[slot]->free(pointer, release);
    return kept;
}

void observe_signal(const void *queue, uint64_t address, bool was_awaited)
{
    NOTIFY_OBSERVERS(signal, &(struct signal_use){queue, address, was_awaited});
}

void observe_exit(void)
{
    for (unsigned slot = 0; slot < observers.count; slot++)
        if (observers.each[slot]->exit)
            observers.each[slot]->exit();
}

void observe_finish(void)
{
    for (unsigned slot = 0; slot < observers.count; slot++)
        if (observers.each[slot]->finish)
            observers.each[slot]->finish();
}
