/* The simulator's threads, and how they wait for memory that others write with plain stores. */
#ifndef SIM_THREAD_H
#define SIM_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

pthread_t thread_start(void *(*run)(void *), void *argument);

struct bell {
    atomic_uint rings, sleepers;
};

void bell_ring(struct bell *bell);

/* Waits until ready() or the deadline, and returns ready(). It polls ever more rarely, so a
 * change is seen even if nobody rings the bell. */
bool bell_wait(struct bell *bell, bool (*ready)(const void *), const void *context,
               uint64_t deadline);

#endif
