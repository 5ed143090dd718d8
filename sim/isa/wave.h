/* The state that instructions act on: a wave, its workgroup, and the host thread that runs them. */
#ifndef SIM_WAVE_H
#define SIM_WAVE_H

#include "common/util.h"
#include "driver/memory.h"

enum {
    HALF_WAVE = 32,
    MAX_LANES = 64,
    VECTOR_REGISTERS = 512, /* v0 to v255, then a0 to a255 */
    WIDEST_OPERAND = 16,
    TEMPORARY_ROWS = 48,
    TURN_LENGTH = 4096, /* backward jumps before the next wave gets its turn */
    WINDOW_SLOTS = 16,
};

/* Scalar registers. Up to EXEC they are numbered as in the instruction encoding. */
enum {
    SLOT_VCC = 106,
    SLOT_TTMP = 108,
    SLOT_M0 = 124,
    SLOT_EXEC = 126,
    SLOT_FLAT_SCRATCH = 128,
    SLOT_MASK = 130, /* from here on, the simulator's own */
    SLOT_SCC = 144,
    SLOT_MODE = 145,
    SLOT_SAVED_EXEC = 146,
    SLOT_DISCARD = 148,
    SCALAR_SLOTS = SLOT_DISCARD + WIDEST_OPERAND,
};

/* State that changes what an instruction means. Code is translated anew for each mode. The low
 * byte is that of the hardware's MODE register. */
enum {
    MODE_ROUND_SINGLE = 0, /* the first bits of two-bit fields */
    MODE_ROUND_DOUBLE = 2,
    MODE_DENORMAL_SINGLE = 4,
    MODE_DENORMAL_DOUBLE = 6,
    MODE_INDEXED_OPERANDS = 8, /* four bits: three sources and the destination */
    MODE_WAVE32 = 1 << 12,
};

/* A buffer at address 0 with swizzling on, which is how buffer instructions mean private memory. */
#define PRIVATE_BUFFER_DESCRIPTOR (UINT64_C(1) << 63)

/* One vector register. */
typedef uint32_t row[MAX_LANES];

struct kernel {
    const struct gpu *gpu;
    struct code *code;
    uint64_t entry;
    unsigned lanes;
    uint32_t shared_bytes, private_bytes;
    struct kernel_stats *stats; /* NULL without --stats */
};

struct counters {
    uint64_t instructions;
    uint64_t cache_lines, line_bytes_used;
    uint64_t shared_accesses, bank_conflicts;
};

struct worker {
    const struct gpu *gpu;
    unsigned memory_generation;
    struct window windows[WINDOW_SLOTS]; /* recent translations */
    struct counters counters;
    struct wave *spare_waves;
    struct group *spare_groups;
};

struct group {
    struct group *next;
    struct worker *worker;
    const struct kernel *kernel;
    uint32_t id[3], size[3];
    unsigned threads, wave_count, started, live;
    bool ids_packed, shared_touched;
    struct wave *waves[MAX_GROUP_THREADS / HALF_WAVE];
    _Alignas(64) uint32_t thread_ids[3][MAX_GROUP_THREADS];
    uint8_t shared[MAX_SHARED_BYTES];
    uint8_t writers[MAX_SHARED_BYTES], readers[MAX_SHARED_BYTES]; /* see check/shared.c */
};

enum wave_state {
    WAVE_READY,
    WAVE_POLLING,
    WAVE_AT_BARRIER,
    WAVE_ENDED,
};

struct wave {
    unsigned lanes, index; /* first, so that no register lies at offset 0 */
    enum wave_state state;
    int turn_left;
    uint32_t private_capacity;
    bool polls, awaits_host;
    const struct step *resume;
    struct group *group;
    struct worker *worker;
    struct wave *next_spare;
    row *private_memory; /* a row for each dword, like registers */
    _Alignas(64) uint32_t s[SCALAR_SLOTS];
    uint32_t grid_barrier_round;
    _Alignas(64) row temporary[TEMPORARY_ROWS];
    row v[VECTOR_REGISTERS + WIDEST_OPERAND];
};

static inline void worker_drop_stale_windows(struct worker *worker)
{
    unsigned generation = memory_generation;
    if (worker->memory_generation != generation) {
        worker->memory_generation = generation;
        memset(worker->windows, 0, sizeof worker->windows);
    }
}

static inline void worker_use_gpu(struct worker *worker, const struct gpu *gpu)
{
    if (worker->gpu != gpu)
        memset(worker->windows, 0, sizeof worker->windows);
    worker->gpu = gpu;
}

#endif
