/* HSA signals, by which queues and the host tell each other that work is done. */
#ifndef SIM_SIGNAL_H
#define SIM_SIGNAL_H

#include <hsa/amd_hsa_signal.h>
#include <stddef.h>

#include "queues/queue.h"

static inline uint64_t signal_value_address(hsa_signal_t handle)
{
    return handle.handle + offsetof(amd_signal_t, value);
}

/* NULL for the null handle. */
amd_signal_t *signal_of_handle(const struct queue *queue, hsa_signal_t handle);

bool signal_meets(const amd_signal_t *signal, int64_t mask, hsa_signal_condition_t condition,
                  int64_t value);

/* Decrements the signal and wakes whoever waits for it. */
void signal_complete(amd_signal_t *signal);

/* Wakes whoever waits, after a queue has changed a signal some other way. */
void signals_changed(void);

/* Changes with each such call and each completion, and is never 0. */
uint64_t signal_changes(void);

/* Holds a queue until ready(), or until it is destroyed. */
void signals_await(const struct queue *queue, bool (*ready)(const void *), const void *context);

uint64_t signal_await_on_host(hsa_signal_t signal, hsa_signal_condition_t condition,
                              hsa_signal_value_t value, uint64_t timeout);

#endif
