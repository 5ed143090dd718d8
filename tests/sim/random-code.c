/* Runs random instruction words in this process. Each may fault or be refused, but none may crash
 * the simulator or change memory outside its buffer. Usage: random-code.test [ROUNDS [SEED]] */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "check/report.h"
#include "isa/code.h"
#include "queues/group.h"
#include "random.h"

enum {
    CODE_ADDRESS = 0x10000000,
    DATA_ADDRESS = 0x20000000,
    DATA_BYTES = 0x10000,
    CODE_WORDS = 64,
    SEEDED_REGISTERS = 32,
};

static jmp_buf stopped;
static uint64_t state;
static uint32_t *code_words;

/* In place of check/report.c, which would end the process. */
void stop(enum outcome outcome, const struct site *site, const char *format, ...)
{
    (void)outcome, (void)format;
    /* Hands the group's only wave back to it, for reuse. */
    struct group *group = site->wave->group;
    group->waves[0] = (struct wave *)site->wave;
    group->live = 1;
    longjmp(stopped, 1);
}

/* An access just outside the buffer hits a page that crashes the test. */
static void *map_fenced(uint64_t address, uint32_t flags)
{
    uint8_t *host = mmap(NULL, 3 * DATA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct kfd_ioctl_alloc_memory_of_gpu_args args = {
        .va_addr = address,
        .size = DATA_BYTES,
        .mmap_offset = (uintptr_t)host + DATA_BYTES,
        .gpu_id = machine.gpus[0].id,
        .flags = KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | flags,
    };
    if (mprotect(host + DATA_BYTES, DATA_BYTES, PROT_READ | PROT_WRITE) || memory_allocate(&args) ||
        memory_set_mapped(args.handle, &args.gpu_id, 1, true))
        abort();
    return host + DATA_BYTES;
}

/* Pairs of such words are often addresses at the buffer's edges. */
static uint32_t likely_word(unsigned index)
{
    uint32_t bits = (uint32_t)random_next(&state);
    switch (random_below(&state, 8)) {
    case 0:
        return bits;
    case 1:
        return bits % 2048;
    default:
        return index % 2 ? 0 : DATA_ADDRESS + (bits & DATA_BYTES) + bits % 64 - 32;
    }
}

static uint32_t end_program(const struct target *target)
{
    return target->major >= 11 ? 0xbfb00000 : 0xbf810000;
}

/* Few bits set mean low registers and plain modifiers. */
static uint32_t sparse_word(void)
{
    uint64_t bits = random_next(&state);
    return (uint32_t)(bits & bits >> 32);
}

static void write_code(const struct target *target)
{
    for (unsigned i = 0; i < CODE_WORDS; i++)
        code_words[i] = end_program(target);
    code_words[0] = (uint32_t)random_next(&state) << 16 | (sparse_word() & 0xffff);
    code_words[0] |= random_below(&state, 2) << 31;
    if (random_below(&state, 4))
        code_words[1] = sparse_word() & (uint32_t)random_next(&state);
}

/* Waves are reused, so the next one starts with these registers. */
static void seed_registers(struct wave *wave)
{
    for (unsigned i = 0; wave && i < SEEDED_REGISTERS; i++) {
        uint32_t first = likely_word(i), stride = i % 2 ? 0 : 4 * random_below(&state, 3);
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            wave->v[i][lane] = first + stride * lane;
    }
}

static bool runs_to_its_end(struct worker *worker)
{
    const struct gpu *gpu = &machine.gpus[0];
    bool wave32 = gpu->target.major >= 10 && random_below(&state, 2);
    struct dispatch dispatch = {
        .kernel = {gpu, code_acquire(gpu), CODE_ADDRESS, wave32 ? 32 : 64, 1024, 64, NULL},
        .grid = {wave32 ? 32 : 64, 1, 1},
        .group_size = {64, 1, 1},
        .group_counts = {1, 1, 1},
        .mode = 0xf0 | (wave32 ? MODE_WAVE32 : 0),
        .group_id_sgpr = {-1, -1, -1},
        .group_info_sgpr = -1,
    };
    for (unsigned i = 0; i < LENGTH(dispatch.user_sgprs); i++)
        dispatch.user_sgprs[i] = likely_word(i);
    seed_registers(worker->spare_waves);
    write_code(&gpu->target);
    machine.check = random_below(&state, 2);
    machine.stats = random_below(&state, 2);

    dispatch.entry = code_find(dispatch.kernel.code, CODE_ADDRESS, dispatch.mode);
    struct group *group = group_start(worker, &dispatch, 0);
    volatile bool finished = false;
    if (!setjmp(stopped))
        finished = group_run(group, &dispatch) == GROUP_FINISHED;
    group_end(group);
    code_release(dispatch.kernel.code);
    code_invalidate(gpu);
    return finished;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"gfx803",  "gfx90a",  "gfx942",
                                        "gfx1030", "gfx1100", "gfx1201"};
    static struct worker worker = {.gpu = &machine.gpus[0]};
    unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 4000;
    state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    machine.gpu_count = 1;
    code_words = map_fenced(CODE_ADDRESS, 0);
    map_fenced(DATA_ADDRESS, MEMORY_WRITABLE);

    int failures = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("1..%zu\n", LENGTH(names));
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct target *target = &machine.gpus[0].target;
        if (!target_parse(names[i], target) || !target_runs(target)) {
            printf("ok %zu - %s # SKIP this LLVM does not know it\n", i + 1, names[i]);
            continue;
        }
        unsigned long finished = 0;
        for (unsigned long round = 0; round < rounds; round++)
            finished += runs_to_its_end(&worker);
        /* If all or none ended, the words tested nothing. */
        bool passed = finished > rounds / 10 && finished < rounds;
        failures += !passed;
        printf("%s %zu - on %s, %lu of %lu random programs end and the rest stop cleanly\n",
               passed ? "ok" : "not ok", i + 1, names[i], finished, rounds);
    }
    worker_clear(&worker);
    return failures > 0;
}
