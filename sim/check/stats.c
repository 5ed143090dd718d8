#include "check/stats.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/report.h"
#include "check/symbols.h"
#include "isa/code.h"

enum {
    BANKS = 32,
    BYTES_PER_PASS = 4 * BANKS,
};

struct kernel_stats {
    struct kernel_stats *next;
    char *name;
    const struct gpu *gpu;
    uint64_t launches;
    struct counters totals;
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct kernel_stats *kernels;
static pid_t process;

static struct kernel_stats *find_by_name(const struct gpu *gpu, char *name)
{
    struct kernel_stats **link = &kernels;
    while (*link && ((*link)->gpu != gpu || strcmp((*link)->name, name) != 0))
        link = &(*link)->next;
    if (*link) {
        free(name);
    } else {
        *link = must(malloc(sizeof **link));
        **link = (struct kernel_stats){.name = name, .gpu = gpu};
    }
    return *link;
}

/* Finding a name means reading a code object, so recent ones are remembered. Their addresses hold
 * only until code is loaded again. */
static struct kernel_stats *find_kernel(const struct kernel *kernel)
{
    static struct recent {
        uint64_t entry, code_serial;
        struct kernel_stats *stats;
    } recents[251];
    struct recent *recent = &recents[kernel->entry % LENGTH(recents)];
    if (recent->entry != kernel->entry || recent->code_serial != code_serial(kernel->code)) {
        char *name = function_name(kernel->entry);
        *recent = (struct recent){kernel->entry, code_serial(kernel->code),
                                  find_by_name(kernel->gpu, name ? name : must(strdup("")))};
    }
    return recent->stats;
}

struct kernel_stats *stats_launch(const struct kernel *kernel)
{
    pthread_mutex_lock(&lock);
    process = getpid();
    struct kernel_stats *stats = find_kernel(kernel);
    stats->launches++;
    pthread_mutex_unlock(&lock);
    return stats;
}

void stats_collect(struct kernel_stats *stats, struct counters *counters)
{
    pthread_mutex_lock(&lock);
    stats->totals.instructions += counters->instructions;
    stats->totals.cache_lines += counters->cache_lines;
    stats->totals.line_bytes_used += counters->line_bytes_used;
    stats->totals.shared_accesses += counters->shared_accesses;
    stats->totals.bank_conflicts += counters->bank_conflicts;
    pthread_mutex_unlock(&lock);
    *counters = (struct counters){0};
}

static void print_kernel(const struct kernel_stats *stats)
{
    const struct counters *totals = &stats->totals;
    fprintf(stderr, "hip-sim: kernel %s on GPU %u (%s)\n", stats->name, stats->gpu->index,
            stats->gpu->target.name);
    fprintf(stderr, "    launches: %ju\n    wave instructions: %ju\n", (uintmax_t)stats->launches,
            (uintmax_t)totals->instructions);
    if (totals->cache_lines)
        fprintf(stderr, "    bytes used per cache line: %.1f of %u, in %ju lines\n",
                (double)totals->line_bytes_used / (double)totals->cache_lines,
                cache_line_bytes(stats->gpu), (uintmax_t)totals->cache_lines);
    if (totals->shared_accesses)
        fprintf(stderr, "    bank conflicts: %ju, in %ju accesses to shared memory\n",
                (uintmax_t)totals->bank_conflicts, (uintmax_t)totals->shared_accesses);
}

/* The runtime's own copy and fill kernels are left out. */
__attribute__((destructor)) void stats_print(void)
{
    if (process != getpid())
        return;
    pthread_mutex_lock(&lock);
    for (const struct kernel_stats *stats = kernels; stats; stats = stats->next)
        if (*stats->name && !after_prefix(stats->name, "__amd_rocclr_"))
            print_kernel(stats);
    pthread_mutex_unlock(&lock);
}

STEP(stats_count_instruction)
{
    wave->worker->counters.instructions++;
    return proceed(wave, step);
}

static void sort(uint64_t *values, unsigned count)
{
    for (unsigned next = 1; next < count; next++) {
        uint64_t value = values[next];
        unsigned i = next;
        for (; i > 0 && values[i - 1] > value; i--)
            values[i] = values[i - 1];
        values[i] = value;
    }
}

/* Each instruction counts the distinct lines and bytes that it touches, as if no cache helped. */
static void count_lines(struct wave *wave, uint64_t *addresses, unsigned count, unsigned bytes)
{
    struct counters *counters = &wave->worker->counters;
    unsigned line = cache_line_bytes(wave->worker->gpu);
    uint64_t counted = 0;
    sort(addresses, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t start = MAX(addresses[i], counted), end = addresses[i] + bytes;
        counters->line_bytes_used += end - start;
        counters->cache_lines += howmany(end, line) - MAX(start / line, howmany(counted, line));
        counted = end;
    }
}

/* The banks serve 128 bytes' worth of lanes at once. Lanes that want different words of one bank
 * take turns, and each turn after the first is a conflict. */
static void count_conflicts(struct wave *wave, const uint32_t *addresses, uint64_t lanes,
                            unsigned bytes)
{
    unsigned words_per_lane = howmany(bytes, 4);
    unsigned lanes_per_pass = bytes <= 4 ? BANKS : BYTES_PER_PASS / roundup(bytes, 8);
    wave->worker->counters.shared_accesses += lanes != 0;
    for (unsigned first = 0; first < MAX_LANES; first += lanes_per_pass) {
        uint64_t words[BANKS];
        unsigned count = 0, load[BANKS] = {0}, turns = 1;
        FOR_LANES_IN (bit_field(lanes, first, lanes_per_pass), lane)
            for (unsigned word = 0; word < words_per_lane; word++)
                words[count++] = addresses[first + lane] / 4 + word;
        sort(words, count);
        for (unsigned i = 0; i < count; i++) {
            load[words[i] % BANKS] += i == 0 || words[i] != words[i - 1];
            turns = MAX(turns, load[words[i] % BANKS]);
        }
        wave->worker->counters.bank_conflicts += turns - 1;
    }
}

static STEP(measure_by_pointer)
{
    uint64_t global[MAX_LANES], shared_lanes = 0;
    uint32_t shared[MAX_LANES];
    unsigned count = 0;
    FOR_LANES_IN (active_lanes(wave), lane) {
        uint64_t address = global_address(wave, step, lane);
        shared[lane] = (uint32_t)address;
        if (in_aperture(address, SHARED_APERTURE))
            shared_lanes |= UINT64_C(1) << lane;
        else if (!in_aperture(address, PRIVATE_APERTURE))
            global[count++] = address;
    }
    count_lines(wave, global, count, step->access.bytes);
    count_conflicts(wave, shared, shared_lanes, step->access.bytes);
    return proceed(wave, step);
}

static STEP(measure_shared)
{
    uint32_t addresses[MAX_LANES];
    FOR_LANES_IN (active_lanes(wave), lane)
        addresses[lane] = shared_address(wave, step, lane);
    count_conflicts(wave, addresses, active_lanes(wave), step->access.bytes);
    return proceed(wave, step);
}

step_function *stats_step_for(enum space space)
{
    if (space == GLOBAL || space == FLAT)
        return measure_by_pointer;
    return space == SHARED ? measure_shared : NULL;
}
