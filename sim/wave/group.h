/* What a wave belongs to: its workgroup, the kernel that was launched, and a host thread. */
#ifndef SIM_WAVE_GROUP_H
#define SIM_WAVE_GROUP_H

#include "machine/memory.h"
#include "wave/registers.h"

enum {
    MAPPING_SLOTS = 16,
    MAX_GROUP_WAVES = MAX_GROUP_THREADS / HALF_WAVE,
    MAX_OBSERVERS = 24,
};

/* One launch of a kernel. */
struct kernel {
    const struct gpu *gpu;
    struct code *code;
    uint64_t entry, packet, arguments; /* addresses */
    unsigned lanes;
    uint32_t shared_bytes, private_bytes;
    uint32_t static_shared_bytes;
    bool stack_counts_lanes;             /* the stack pointer grows by the bytes of a whole wave */
    const struct host_site *launched_at; /* NULL if unknown */
    /* While this is the same, so is the code at each address. */
    uint64_t code_serial;
    atomic_uint waves_given_way; /* while they waited for the host */
};

/* A host thread that runs workgroups. */
struct worker {
    const struct gpu *gpu;
    unsigned memory_generation;
    struct mapping mappings[MAPPING_SLOTS]; /* recently used, to save looking them up */
    struct wave *spare_waves;
    struct group *spare_groups;
};

/* One worker runs all waves of a group, so nothing here needs a lock. */
struct group {
    struct group *next;
    struct worker *worker;
    const struct kernel *kernel;
    uint32_t id[3], size[3];
    unsigned threads, wave_count, started, live;
    unsigned packed_axes; /* how many are in thread_ids[0], or 0 if each has a row of its own */
    struct wave *waves[MAX_GROUP_WAVES];
    uint16_t starting_order[MAX_GROUP_WAVES]; /* only with --seed */
    void *observer_state[MAX_OBSERVERS];
    _Alignas(64) uint32_t thread_ids[3][MAX_GROUP_THREADS];
    uint8_t shared[MAX_SHARED_BYTES];
};

static inline void worker_drop_stale_mappings(struct worker *worker)
{
    unsigned generation = memory_generation;
    if (worker->memory_generation != generation) {
        worker->memory_generation = generation;
        memset(worker->mappings, 0, sizeof worker->mappings);
    }
}

static inline void worker_use_gpu(struct worker *worker, const struct gpu *gpu)
{
    if (worker->gpu != gpu)
        memset(worker->mappings, 0, sizeof worker->mappings);
    worker->gpu = gpu;
}

#endif
