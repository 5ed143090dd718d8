#include "queues/packet_sites.h"

#include <stdlib.h>

#include "common/fatal.h"
#include "common/intern.h"

typedef const struct host_site *_Atomic noted_site;

/* There are two for each slot, since a thread claims its packet before it waits for room. */
static noted_site *note_for(uint64_t ring_address, uint64_t slots, uint64_t index)
{
    static struct intern_table rings;
    const uint64_t key[] = {ring_address, slots};
    struct interned *ring = intern(&rings, key, sizeof key);
    if (!ring->value) {
        void *none = NULL, *notes = must(calloc(2 * slots, sizeof(noted_site)));
        if (!atomic_compare_exchange_strong(&ring->value, &none, notes))
            free(notes);
    }
    return (noted_site *)ring->value + index % (2 * slots);
}

void packet_sites_note(const hsa_queue_t *queue, uint64_t first, uint64_t count)
{
    const struct host_site *site = host_site_here();
    for (uint64_t i = 0; i < MIN(count, queue->size); i++)
        *note_for((uintptr_t)queue->base_address, queue->size, first + i) = site;
}

const struct host_site *packet_site_take(uint64_t ring_address, uint64_t slots, uint64_t index)
{
    return atomic_exchange(note_for(ring_address, slots, index), NULL);
}
