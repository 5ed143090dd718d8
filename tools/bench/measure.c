/* Checks and times each trial. */
#include <err.h>
#include <math.h>

#include "bench.h"
#include "kernels.h"
#include "tap.h"

/* Consecutive calls rotate through this much memory, which is more than any GPU's cache. */
#define ROTATION_BYTES ((size_t)1 << 30)

/* Fills the output beforehand, so that an element which nothing wrote counts as an error. */
#define UNWRITTEN_BYTE 0xfb

enum {
    SLOT_ALIGNMENT = 4096,
    MAX_CALLS = 256
};

struct memory {
    char *dst, *src;
    size_t bytes; /* of each */
    unsigned long long *errors;
};

/* A trial, with the memory cut into slots that each hold it. */
struct setup {
    const struct trial *trial;
    const struct memory *memory;
    size_t slot_bytes, slots;
};

static size_t gap_bytes(const struct trial *trial)
{
    return trial->operation == STRIDED ? GAP_ELEMENTS * trial->element_size : 0;
}

static size_t slot_bytes(const struct trial *trial)
{
    size_t most_rows = trial->batch * (trial->rows > trial->cols ? trial->rows : trial->cols);
    size_t bytes =
        trial_bytes(trial) + most_rows * gap_bytes(trial) + trial->src_offset * trial->element_size;

    return (bytes + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
}

static size_t slot_start(const struct setup *setup, size_t call)
{
    return call % setup->slots * setup->slot_bytes;
}

static struct operands operands_of(const struct setup *setup, size_t call)
{
    const struct trial *trial = setup->trial;

    return (struct operands){
        .dst = setup->memory->dst + slot_start(setup, call),
        .src =
            setup->memory->src + slot_start(setup, call) + trial->src_offset * trial->element_size,
        .dst_pitch = trial->rows * trial->element_size + gap_bytes(trial),
        .src_pitch = trial->cols * trial->element_size + gap_bytes(trial),
        .batch = trial->batch,
        .rows = trial->rows,
        .cols = trial->cols,
        .element_size = trial->element_size,
    };
}

static hips_status call_library(enum operation operation, struct operands o, hipStream_t stream)
{
    switch (operation) {
    case STRIDED:
        return hips_transpose_strided(o.dst, o.dst_pitch, o.cols * o.dst_pitch, o.src, o.src_pitch,
                                      o.rows * o.src_pitch, o.rows, o.cols, o.element_size, o.batch,
                                      stream);
    case IN_PLACE:
        return hips_transpose(o.dst, o.dst, o.rows, o.cols, o.element_size, o.batch, stream);
    case COPY:
        return hips_copy(o.dst, o.src, o.cols, stream);
    case SQUARE:
        return hips_square((int *)o.dst, (const int *)o.src, o.cols, stream);
    default:
        return hips_transpose(o.dst, o.src, o.rows, o.cols, o.element_size, o.batch, stream);
    }
}

static void queue_library(const void *context, size_t call, hipStream_t stream)
{
    const struct setup *setup = context;

    require_library(call_library(setup->trial->operation, operands_of(setup, call), stream));
}

static void queue_cookbook(const void *setup, size_t call, hipStream_t stream)
{
    MUST(launch_cookbook(operands_of(setup, call), stream));
}

static void queue_copy_kernel(const void *context, size_t call, hipStream_t stream)
{
    const struct setup *setup = context;
    size_t start = slot_start(setup, call);

    MUST(launch_copy(setup->memory->dst + start, setup->memory->src + start,
                     trial_bytes(setup->trial), stream));
}

static void queue_runtime_copy(const void *context, size_t call, hipStream_t stream)
{
    const struct setup *setup = context;
    size_t start = slot_start(setup, call);

    MUST(hipMemcpyAsync(setup->memory->dst + start, setup->memory->src + start,
                        trial_bytes(setup->trial), hipMemcpyDeviceToDevice, stream));
}

/* Runs the work once, on poisoned output or on a copy of the input, and checks every element. */
static size_t count_errors(work *queue, const struct setup *setup)
{
    const struct memory *memory = setup->memory;
    unsigned long long errors;

    MUST(hipMemsetAsync(memory->errors, 0, sizeof(errors), NULL));
    MUST(hipMemsetAsync(memory->dst, UNWRITTEN_BYTE, setup->slot_bytes, NULL));
    if (setup->trial->operation == IN_PLACE)
        queue_runtime_copy(setup, 0, NULL);
    queue(setup, 0, NULL);
    MUST(launch_check(operands_of(setup, 0), setup->trial->operation == SQUARE, memory->errors,
                      NULL));
    MUST(hipMemcpy(&errors, memory->errors, sizeof(errors), hipMemcpyDeviceToHost));
    return errors;
}

static void measure(struct result *result, const struct memory *memory, const struct report *report)
{
    size_t bytes = slot_bytes(&result->trial), slots = memory->bytes / bytes;
    struct setup setup = {&result->trial, memory, bytes, slots};
    size_t calls = slots < MAX_CALLS ? slots + (slots == 1) : MAX_CALLS;
    bool has_cookbook = result->trial.operation == TRANSPOSE;

    if (has_cookbook && count_errors(queue_cookbook, &setup) > 0)
        errx(STATUS_FAILED, "even the simplest transpose is wrong here; see hip-samples doctor");
    result->errors = count_errors(queue_library, &setup);
    if (result->errors > 0 || report->simulated)
        return;

    result->seconds = time_work(queue_library, &setup, calls, report->graphs);
    result->copy_seconds = fmin(time_work(queue_copy_kernel, &setup, calls, report->graphs),
                                time_work(queue_runtime_copy, &setup, calls, report->graphs));
    if (has_cookbook)
        result->cookbook_seconds = time_work(queue_cookbook, &setup, calls, report->graphs);
}

/* Enough for the largest trial, and for the rotation as far as the GPU has room. */
static size_t memory_to_use(const struct report *report)
{
    size_t needed = SLOT_ALIGNMENT, available, total;

    for (size_t i = 0; i < report->results.count; i++) {
        size_t bytes = slot_bytes(&report->results.items[i].trial);

        needed = bytes > needed ? bytes : needed;
    }
    MUST(hipMemGetInfo(&available, &total));
    if (2 * needed > available)
        errx(STATUS_SKIPPED,
             "this takes %zu MiB and the GPU has %zu free; give smaller shapes or element sizes",
             2 * needed >> 20, available >> 20);

    size_t wanted = available / 3 < ROTATION_BYTES ? available / 3 : ROTATION_BYTES;
    return report->simulated || needed > wanted ? needed : wanted;
}

void measure_trials(struct report *report)
{
    struct memory memory = {.bytes = memory_to_use(report)};

    MUST(hipMalloc((void **)&memory.dst, memory.bytes));
    MUST(hipMalloc((void **)&memory.src, memory.bytes));
    MUST(hipMalloc((void **)&memory.errors, sizeof(*memory.errors)));
    MUST(launch_fill(memory.src, memory.bytes, NULL));

    for (size_t i = 0; i < report->results.count; i++)
        measure(&report->results.items[i], &memory, report);

    MUST(hipFree(memory.errors));
    MUST(hipFree(memory.src));
    MUST(hipFree(memory.dst));
}
