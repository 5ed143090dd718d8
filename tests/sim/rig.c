/* All that the tests in this process know of the simulator's internals. */
#include "rig.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "assembler.h"
#include "common/verdict.h"
#include "isa/indivisible.h"
#include "isa/translate.h"
#include "queues/group.h"
#include "wave/observer.h"

enum {
    MAX_TURNS = 16,
    FIRST_ACCUMULATOR = 256,
};

struct rig rig;
void (*rig_on_execution)(const char *text);

static struct gpu *const gpu = &machine.gpus[0];
static struct worker worker;
static uint32_t s_endpgm;
static bool host_can_move_quads_whole;
static bool was_reached[RIG_DATA_BYTES / sizeof *rig.code];

/* The run under way. */
static const struct rig_registers *initial;
static const struct step *first_step;
static struct wave *started;
static jmp_buf stopped;
static char message[sizeof rig.report];

/* These take the place of common/verdict.c, which would print and end the process. */
void (*before_forced_end)(void);

void announcements_hold(void)
{
}

void announcements_release(void)
{
}

struct log_entry *announce_with_fields(enum outcome outcome, const char *text, size_t length)
{
    (void)outcome;
    snprintf(rig.report, sizeof rig.report, "%.*s", (int)length, text);
    return NULL;
}

void end_program(enum outcome outcome)
{
    (void)outcome;
    const char *cause = rig.report + strlen("hip-sim: "), *site = strstr(cause, "\n    in kernel");
    snprintf(message, sizeof message, "%.*s", (int)(site ? (size_t)(site - cause) : strlen(cause)),
             cause);
    if (!started) { /* on a queue's thread, which has nowhere to return to */
        printf("Bail out! %s\n", message);
        exit(EXIT_FAILURE);
    }
    /* Hands the group's only wave back to it, for reuse. */
    started->group->waves[0] = started;
    started->group->live = 1;
    longjmp(stopped, 1);
}

static void *map_fenced(uint64_t address, uint32_t flags)
{
    uint8_t *host = mmap(NULL, 3 * RIG_DATA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct kfd_ioctl_alloc_memory_of_gpu_args args = {
        .va_addr = address,
        .size = RIG_DATA_BYTES,
        .mmap_offset = (uintptr_t)host + RIG_DATA_BYTES,
        .gpu_id = gpu->id,
        .flags = KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | flags,
    };
    if (mprotect(host + RIG_DATA_BYTES, RIG_DATA_BYTES, PROT_READ | PROT_WRITE) ||
        memory_allocate(&args) || memory_set_mapped(args.handle, &args.gpu_id, 1, true))
        abort();
    return host + RIG_DATA_BYTES;
}

static void start_machine(void)
{
    machine.gpu_count = machine.host_cores = 1;
    worker.gpu = gpu;
    host_can_move_quads_whole = host_moves_quads_whole;
    rig.code = map_fenced(RIG_CODE_ADDRESS, 0);
    rig.data = map_fenced(RIG_DATA_ADDRESS, MEMORY_WRITABLE);
}

static bool assemble_end_program(void)
{
    struct snippets batch = {0};
    snippets_add(&batch, "s_endpgm");
    bool known = snippets_assemble(&batch);
    if (known)
        s_endpgm = batch.items[0].words[0];
    snippets_free(&batch);
    return known;
}

bool rig_select(const char *target, unsigned lanes)
{
    if (!rig.code)
        start_machine();
    if (!target_parse(target, &gpu->target) ||
        (lanes == HALF_WAVE && !target_has(&gpu->target, WAVE32)))
        return false;
    bool is_new = strcmp(rig.target, gpu->target.name) != 0;
    rig = (struct rig){.major = gpu->target.major,
                       .minor = gpu->target.minor,
                       .stepping = gpu->target.stepping,
                       .lanes = lanes,
                       .sramecc = !strstr(target, "sramecc-"),
                       .data = rig.data,
                       .code = rig.code};
    snprintf(rig.target, sizeof rig.target, "%s", gpu->target.name);
    if (is_new && !assemble_end_program())
        rig.target[0] = '\0';
    return rig.target[0];
}

void rig_load(const uint32_t *words, size_t count)
{
    /* Enough to end an instruction that was cut short, or a short jump. */
    enum {
        PADDING = 64
    };
    if (count + PADDING > RIG_DATA_BYTES / sizeof *words)
        abort();
    memcpy(rig.code, words, count * sizeof *words);
    for (size_t i = 0; i < PADDING; i++)
        rig.code[count + i] = s_endpgm;
    memset(was_reached, 0, count + PADDING);
    if (settings.check != rig.check || settings.stats != rig.stats)
        worker_clear(&worker); /* its groups hold the state of other observers */
    settings.check = rig.check;
    settings.stats = rig.stats;
    observers_install();
    code_invalidate(gpu);
    host_moves_quads_whole = host_can_move_quads_whole && !rig.locks_quads;
    memory_generation++; /* so the first run looks its buffers up, and later ones know them */
}

const char *rig_disassemble(const uint32_t words[RIG_LONGEST_INSTRUCTION])
{
    static struct disassembly disassembly;
    disassembly = disassemble(&gpu->target, rig.lanes, words, LONGEST_ENCODING);
    return disassembly.size ? disassembly.text : NULL;
}

bool rig_knows(const uint32_t words[RIG_LONGEST_INSTRUCTION])
{
    struct disassembly disassembly = disassemble(&gpu->target, rig.lanes, words, LONGEST_ENCODING);
    static struct emitter e;
    memset(&e, 0, offsetof(struct emitter, steps));
    e.code = code_acquire(gpu, translate_block);
    e.target = &gpu->target;
    e.lanes = rig.lanes;
    translate_instruction(&e, &disassembly);
    code_release(e.code);
    return !e.is_unknown;
}

static bool wants_executions(void)
{
    return rig_on_execution;
}

static void tell_of_execution(void *state, struct wave *wave, const struct effects *effects)
{
    (void)state, (void)wave;
    size_t word = (effects->pc - RIG_CODE_ADDRESS) / sizeof *rig.code;
    if (word < LENGTH(was_reached) - RIG_LONGEST_INSTRUCTION && !was_reached[word]) {
        was_reached[word] = true;
        rig_on_execution(rig_disassemble(&rig.code[word]));
    }
}

OBSERVER = {.is_wanted = wants_executions, .instruction = tell_of_execution};

/* Runs after the simulator has set the wave up, and before its first instruction. */
static STEP(copy_in)
{
    (void)step;
    started = wave;
    memcpy(wave->s, initial->s, sizeof initial->s);
    wave->s[SLOT_SCC] = initial->scc;
    memcpy(wave->v, initial->v, sizeof initial->v);
    memcpy(wave->v + FIRST_ACCUMULATOR, initial->a, sizeof initial->a);
    memcpy(wave->group->shared, rig.shared, rig.shared_bytes);
    for (unsigned word = 0; word < rig.private_bytes / 4; word++)
        for (unsigned lane = 0; lane < rig.lanes; lane++)
            memcpy(&wave->private_memory[word][lane], &rig.private_memory[lane][4 * word], 4);
    return first_step;
}

static void copy_out(const struct wave *wave, struct rig_registers *registers)
{
    memcpy(registers->s, wave->s, sizeof registers->s);
    registers->scc = wave->s[SLOT_SCC];
    registers->mode = wave->s[SLOT_MODE] & MODE_HARDWARE_BITS;
    memcpy(registers->v, wave->v, sizeof registers->v);
    memcpy(registers->a, wave->v + FIRST_ACCUMULATOR, sizeof registers->a);
    memcpy(rig.shared, wave->group->shared, rig.shared_bytes);
    for (unsigned word = 0; word < rig.private_bytes / 4; word++)
        for (unsigned lane = 0; lane < rig.lanes; lane++)
            memcpy(&rig.private_memory[lane][4 * word], &wave->private_memory[word][lane], 4);
}

static const char *run_group(struct group *group, struct dispatch *dispatch)
{
    if (setjmp(stopped)) {
        fesetround(FE_TONEAREST);
        return message;
    }
    for (unsigned turn = 0; turn < MAX_TURNS; turn++)
        if (group_run(group, dispatch) == GROUP_FINISHED)
            return NULL;
    return "still running";
}

const char *rig_run(struct rig_registers *registers)
{
    static const struct step entry = {.run = copy_in};
    struct dispatch dispatch = {
        .kernel = {.gpu = gpu,
                   .code = code_acquire(gpu, translate_block),
                   .entry = RIG_CODE_ADDRESS,
                   .lanes = rig.lanes,
                   .shared_bytes = rig.shared_bytes,
                   .private_bytes = rig.private_bytes},
        .entry = &entry,
        .grid = {rig.lanes, 1, 1},
        .group_size = {rig.lanes, 1, 1},
        .group_counts = {1, 1, 1},
        .mode = registers->mode | (rig.lanes == HALF_WAVE ? MODE_WAVE32 : 0),
        .group_id_sgpr = {-1, -1, -1},
        .group_info_sgpr = -1,
    };
    static _Atomic uint64_t read_index, write_index = 1;
    const void *queue = &read_index;
    NOTIFY_OBSERVERS(queue_start, &(struct queue_view){queue, &read_index, &write_index, false});
    NOTIFY_OBSERVERS(launch, queue, &dispatch.kernel);
    initial = registers;
    first_step = code_find(dispatch.kernel.code, RIG_CODE_ADDRESS, dispatch.mode);
    struct group *group = group_start(&worker, &dispatch, 0);
    const char *why_stopped = run_group(group, &dispatch);
    copy_out(started, registers);
    started = NULL;
    group_end(group);
    NOTIFY_OBSERVERS(launch_end, queue, &dispatch.kernel);
    NOTIFY_OBSERVERS(queue_end, queue);
    code_release(dispatch.kernel.code);
    return why_stopped;
}
