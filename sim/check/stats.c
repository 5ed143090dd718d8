/* --stats: what each kernel would cost on a GPU. */
#include <pthread.h>

#include "common/message.h"
#include "report/symbols.h"
#include "wave/observer.h"

enum {
    BANKS = 32,
    BYTES_PER_PASS = 4 * BANKS,
};

enum figure {
    INSTRUCTIONS,
    CACHE_LINES,
    LINE_BYTES_USED,
    SHARED_ACCESSES,
    BANK_CONFLICTS,
    FIGURES,
};

/* One worker's counts for one kernel. They can be read at any time, also if a report cuts the
 * kernel short. */
struct counters {
    _Alignas(64) _Atomic uint64_t figures[FIGURES];
    const struct worker *worker;
    struct counters *next;
};

struct kernel_stats {
    struct kernel_stats *next;
    char *name;
    const struct gpu *gpu;
    bool is_shown;
    uint64_t launches;
    struct counters *counters;
};

struct group_state {
    struct counters *counters;
    uint64_t entry, code_serial; /* of the kernel that they belong to */
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct kernel_stats *kernels;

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

/* Finding a name means reading a code object, so recent ones are remembered. */
static struct kernel_stats *find_kernel(const struct kernel *kernel)
{
    static struct recent {
        uint64_t entry, code_serial;
        struct kernel_stats *stats;
    } recents[251];
    struct recent *recent = &recents[kernel->entry % LENGTH(recents)];
    if (recent->entry != kernel->entry || recent->code_serial != kernel->code_serial) {
        char *name = function_name(kernel->entry);
        *recent = (struct recent){
            kernel->entry, kernel->code_serial,
            find_by_name(kernel->gpu, name ? name : must(strdup("without a name")))};
        recent->stats->is_shown |= !is_runtime_kernel(kernel->entry);
    }
    return recent->stats;
}

static void count_launch(const void *queue, const struct kernel *kernel)
{
    (void)queue;
    pthread_mutex_lock(&lock);
    find_kernel(kernel)->launches++;
    pthread_mutex_unlock(&lock);
}

static void choose_counters(void *state, const struct group *group)
{
    struct group_state *known = state;
    const struct kernel *kernel = group->kernel;
    if (known->counters && known->entry == kernel->entry &&
        known->code_serial == kernel->code_serial)
        return;

    pthread_mutex_lock(&lock);
    struct counters **link = &find_kernel(kernel)->counters;
    while (*link && (*link)->worker != group->worker)
        link = &(*link)->next;
    if (!*link) {
        *link = must(aligned_alloc(_Alignof(struct counters), sizeof **link));
        **link = (struct counters){.worker = group->worker};
    }
    *known = (struct group_state){*link, kernel->entry, kernel->code_serial};
    pthread_mutex_unlock(&lock);
}

/* Only one thread writes, so the sum need not be atomic as a whole. */
static void add(struct group_state *state, enum figure figure, uint64_t amount)
{
    _Atomic uint64_t *total = &state->counters->figures[figure];
    atomic_store_explicit(total, atomic_load_explicit(total, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

static void print_kernel(FILE *out, const struct kernel_stats *stats)
{
    uintmax_t totals[FIGURES] = {0};
    for (const struct counters *each = stats->counters; each; each = each->next)
        for (enum figure figure = 0; figure < FIGURES; figure++)
            totals[figure] += each->figures[figure];

    fprintf(out, "hip-sim: kernel %s on GPU %u (%s)\n", stats->name, stats->gpu->index,
            stats->gpu->target.name);
    fprintf(out, "    launches: %ju\n    wave instructions: %ju\n", (uintmax_t)stats->launches,
            totals[INSTRUCTIONS]);
    /* %f would follow the program's locale. */
    uintmax_t tenths = (20 * totals[LINE_BYTES_USED] / MAX(totals[CACHE_LINES], 1) + 1) / 2;
    if (totals[CACHE_LINES])
        fprintf(out, "    bytes used per cache line: %ju.%ju of %u, in %ju lines\n", tenths / 10,
                tenths % 10, stats->gpu->target.generation->cache_line_bytes, totals[CACHE_LINES]);
    if (totals[SHARED_ACCESSES])
        fprintf(out, "    bank conflicts: %ju, in %ju accesses to shared memory\n",
                totals[BANK_CONFLICTS], totals[SHARED_ACCESSES]);
}

static void print_all(void)
{
    struct message message;
    FILE *out = message_start(&message);
    pthread_mutex_lock(&lock);
    for (const struct kernel_stats *stats = kernels; stats; stats = stats->next)
        if (stats->is_shown)
            print_kernel(out, stats);
    pthread_mutex_unlock(&lock);
    message_announce(&message, REMARK);
}

static void count_instruction(void *state, struct wave *wave, const struct effects *effects)
{
    (void)wave, (void)effects;
    add(state, INSTRUCTIONS, 1);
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
static void count_lines(void *state, const struct access *access, unsigned line)
{
    uint64_t addresses[MAX_LANES], counted = 0;
    unsigned count = 0;
    FOR_LANES_IN (access->lanes, lane)
        addresses[count++] = access_address(access, lane);
    sort(addresses, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t start = MAX(addresses[i], counted), end = addresses[i] + access->bytes;
        add(state, LINE_BYTES_USED, end - start);
        add(state, CACHE_LINES, howmany(end, line) - MAX(start / line, howmany(counted, line)));
        counted = end;
    }
}

/* The banks serve 128 bytes' worth of lanes at once. Lanes that want different words of one bank
 * take turns, and each turn after the first is a conflict. */
static void count_conflicts(void *state, const struct access *access)
{
    unsigned bytes = access->bytes;
    unsigned words_per_lane = howmany(bytes, 4);
    unsigned lanes_per_pass = bytes <= 4 ? BANKS : BYTES_PER_PASS / roundup(bytes, 8);
    add(state, SHARED_ACCESSES, 1);
    for (unsigned first = 0; first < MAX_LANES; first += lanes_per_pass) {
        uint64_t words[BANKS];
        unsigned count = 0, load[BANKS] = {0}, turns = 1;
        FOR_LANES_IN (bit_field(access->lanes, first, lanes_per_pass), lane)
            for (unsigned word = 0; word < words_per_lane; word++)
                words[count++] = access->low[first + lane] / 4 + word;
        sort(words, count);
        for (unsigned i = 0; i < count; i++) {
            load[words[i] % BANKS] += i == 0 || words[i] != words[i - 1];
            turns = MAX(turns, load[words[i] % BANKS]);
        }
        add(state, BANK_CONFLICTS, turns - 1);
    }
}

static void measure_access(void *state, struct wave *wave, const struct access *access)
{
    if (access->space == SHARED)
        count_conflicts(state, access);
    else if (!access->type->is_scalar)
        count_lines(state, access, wave->worker->gpu->target.generation->cache_line_bytes);
}

static bool is_wanted(void)
{
    return settings.stats;
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct group_state),
    .group_start = choose_counters,
    .instruction = count_instruction,
    .access = measure_access,
    .spaces = 1 << GLOBAL | 1 << SHARED,
    .launch = count_launch,
    .finish = print_all,
};
