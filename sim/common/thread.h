/* The simulator's threads, and how they wait for memory that others write with plain stores. */
#ifndef SIM_THREAD_H
#define SIM_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

pthread_t thread_start(void *(*run)(void *), void *argument);

/* Not sched_yield, which the preloaded library takes for a sign that the program is waiting. */
void thread_yield(void);

/* Like a condition variable, but with no lock, and cheap while nobody sleeps. */
struct notifier {
    atomic_uint notices, sleepers;
};

void notify_waiters(struct notifier *notifier);

/* Waits until ready() or the deadline, and returns ready(). It polls ever more rarely, so a
 * change is seen even if nobody notifies. */
bool wait_until(struct notifier *notifier, bool (*ready)(const void *), const void *context,
                uint64_t deadline);

#endif
