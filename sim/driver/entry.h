/* All that the preloaded library calls in the core library. The core needs LLVM, so only a
 * process that looks for a GPU loads it. */
#ifndef SIM_ENTRY_H
#define SIM_ENTRY_H

#include <hsa/hsa.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/run.h"
#include "machine/memory.h"

enum {
    FIRST_RENDER_MINOR = 128,
};

struct dependencies;

/* See check/order.h, check/peeks.h and check/host_races/. */
struct order_calls {
    void (*add_signal)(uint64_t signal);
    void (*remove_signal)(uint64_t signal);
    void (*use_signal)(const void *queue, uint64_t signal, bool was_awaited);
    void (*begin_submission)(struct dependencies *dependencies);
    void (*end_submission)(struct dependencies *dependencies);
    bool (*peek_may_see_completion)(uint64_t signal);
    uint64_t (*handler_ticket)(void);
    void (*hold_handler)(uint64_t signal, uint64_t ticket);
    void (*release_handlers)(void);
    void (*let_gpus_go_first)(void);
};

struct hip_call;

struct core {
    /* The GPU behind a render node, or NULL. */
    const struct gpu *(*gpu)(int render_minor);
    /* Paths are relative to the KFD topology. Reading returns a descriptor, or -1 and errno. */
    int (*topology_read)(const char *path);
    /* The name of a directory's entry, "" past the last, or NULL if it is no directory. */
    const char *(*topology_entry)(const char *path, unsigned index);
    /* Returns 0 or an errno value. */
    int (*ioctl)(unsigned long request, void *arguments);
    /* Like mmap, for an offset that an ioctl gave out. */
    void *(*map)(void *where, size_t size, int protection, int flags, uint64_t offset);
    /* These wait for queued work; the second is for the very end of the process. */
    void (*drain)(void);
    void (*finish)(void);

    bool (*allocates_with_pitch)(void);
    void (*code_loaded)(void);
    void (*packets_claimed)(const hsa_queue_t *queue, uint64_t first, uint64_t count);
    void (*doorbell_rung)(void);
    /* Sleeps until the condition may hold. Returns what is left of the timeout, in nanoseconds. */
    uint64_t (*await_signal)(hsa_signal_t signal, hsa_signal_condition_t condition,
                             hsa_signal_value_t value, uint64_t timeout);
    void (*allocated)(void *pointer, size_t size);
    /* Returns true if the core keeps the allocation. It then calls release on it later. */
    bool (*keeps_freed)(void *pointer, void (*release)(void *));
    bool (*is_freed)(const void *pointer);
    void (*hip_called)(const struct hip_call *call);
    struct order_calls order;
};

#define CORE_ENTRY "hip_sim_core"
const struct core *hip_sim_core(const struct settings *wanted, const struct membership *joined);

#endif
