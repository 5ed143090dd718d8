/* Reads a dispatch packet and its kernel descriptor, as in LLVM's "User Guide for AMDGPU Backend",
 * section "Initial Kernel Execution State". */
#include "queues/dispatch.h"

#include "common/fatal.h"
#include "isa/access.h"
#include "isa/code.h"
#include "isa/translate.h"
#include "queues/packet_sites.h"
#include "wave/observer.h"

enum {
    MAX_PRIVATE_BYTES = 256 * 1024,
    SHARED_GRANULE = 512,
    PRIVATE_GRANULE = 16,
    /* Code that loads the arguments itself, for firmware that cannot preload them. */
    PRELOAD_PROLOGUE_BYTES = 256,
};

struct kernel_descriptor {
    uint32_t static_shared_bytes, other_sizes[3];
    int64_t entry_offset;
    uint32_t reserved[6];
    uint32_t rsrc1, rsrc2;
    uint16_t properties, preload;
};

enum {
    PROPERTY_PRIVATE_BUFFER = 0,
    PROPERTY_WAVE32 = 10,
    RSRC1_FLOAT_MODE = 12,
    RSRC1_DX10_CLAMP = 21,
    RSRC1_IEEE = 23,
    RSRC1_HALVES_SATURATE = 26,
    RSRC2_USER_SGPR_COUNT = 1,
    RSRC2_GROUP_ID = 7,
    RSRC2_GROUP_INFO = 10,
    RSRC2_THREAD_ID_DIMENSIONS = 11,
};

static uint32_t float_mode(const struct target *target, uint32_t rsrc1)
{
    if (bit_field(rsrc1, RSRC1_HALVES_SATURATE, 1))
        fatal("a kernel asks for halves that saturate (fp16_overflow), which are not simulated");
    uint32_t mode = bit_field(rsrc1, RSRC1_FLOAT_MODE, 8);
    if (target_has(target, IEEE_AND_CLAMP_MODES))
        mode |= (bit_field(rsrc1, RSRC1_DX10_CLAMP, 1) ? MODE_DX10_CLAMP : 0) |
                (bit_field(rsrc1, RSRC1_IEEE, 1) ? MODE_IEEE : 0);
    return mode;
}

static void read_shape(struct dispatch *dispatch, const hsa_kernel_dispatch_packet_t *packet)
{
    const uint32_t grid[] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
    const uint32_t size[] = {packet->workgroup_size_x, packet->workgroup_size_y,
                             packet->workgroup_size_z};
    uint64_t threads = (uint64_t)size[0] * size[1] * size[2];
    if (threads == 0 || threads > MAX_GROUP_THREADS)
        fatal("damaged packet: a block of %u x %u x %u threads", size[0], size[1], size[2]);

    dispatch->groups = 1;
    for (int i = 0; i < 3; i++) {
        dispatch->grid[i] = grid[i];
        dispatch->group_size[i] = size[i];
        dispatch->group_counts[i] = (uint32_t)howmany((uint64_t)grid[i], size[i]);
        if (__builtin_mul_overflow(dispatch->groups, dispatch->group_counts[i],
                                   &dispatch->groups) ||
            dispatch->groups > INT64_MAX)
            fatal("damaged packet: a grid of %u x %u x %u threads", grid[0], grid[1], grid[2]);
    }
}

static void read_sizes(struct kernel *kernel, const hsa_kernel_dispatch_packet_t *packet)
{
    if (packet->group_segment_size > MAX_SHARED_BYTES)
        fatal("a launch asks for %u bytes of shared memory, of at most %d",
              packet->group_segment_size, MAX_SHARED_BYTES);
    if (packet->private_segment_size > MAX_PRIVATE_BYTES)
        fatal("a launch asks for %u bytes of private memory, of at most %d",
              packet->private_segment_size, MAX_PRIVATE_BYTES);
    /* The hardware allocates in granules, and a small overrun goes unpunished. */
    kernel->shared_bytes = roundup(packet->group_segment_size, settings.check ? 1 : SHARED_GRANULE);
    kernel->private_bytes = roundup(packet->private_segment_size, PRIVATE_GRANULE);
}

/* Returns how many there are. */
static unsigned lay_out_user_sgprs(struct dispatch *dispatch, uint16_t properties,
                                   const hsa_kernel_dispatch_packet_t *packet, uint64_t index)
{
    const struct queue *queue = dispatch->queue;
    uint32_t private_bytes = roundup(packet->private_segment_size, 4);
    bool has_size = target_has(&queue->gpu->target, SCRATCH_INIT_HAS_SIZE);
    const struct {
        unsigned words;
        uint64_t value[2];
    } inputs[] = {
        {4, {PRIVATE_BUFFER_DESCRIPTOR}},
        {2, {dispatch->kernel.packet}},
        {2, {queue->descriptor_address}},
        {2, {(uintptr_t)packet->kernarg_address}},
        {2, {index}},
        /* Flat scratch. Each wave's private memory starts at 0. */
        {2, {join_words(0, has_size ? private_bytes : 0)}},
        {1, {private_bytes}},
    };
    uint32_t *next = dispatch->user_sgprs;
    for (unsigned i = 0; i < LENGTH(inputs); i++)
        if (bit_field(properties, i, 1))
            next = mempcpy(next, inputs[i].value, inputs[i].words * sizeof *next);
    return (unsigned)(next - dispatch->user_sgprs);
}

/* Returns whether it did. The header of an old code object has other bits in this field, which ask
 * for more registers than the kernel has. */
static bool preload_arguments(struct dispatch *dispatch, const struct kernel_descriptor *descriptor,
                              uint64_t arguments, unsigned first_sgpr)
{
    unsigned words = bit_field(descriptor->preload, 0, 7);
    if (!target_has(&dispatch->kernel.gpu->target, PRELOADED_ARGUMENTS) || words == 0 ||
        first_sgpr + words > bit_field(descriptor->rsrc2, RSRC2_USER_SGPR_COUNT, 5))
        return false;
    uint64_t address = arguments + 4 * bit_field(descriptor->preload, 7, 9);
    memcpy(&dispatch->user_sgprs[first_sgpr],
           queue_host_pointer(dispatch->queue, address, 4 * words, 4, "kernel argument"),
           4 * words);
    return true;
}

/* The wave's scratch offset comes last, and is 0 like every other register not set here. */
static void lay_out_system_registers(struct dispatch *dispatch, uint32_t rsrc2)
{
    int next = (int)bit_field(rsrc2, RSRC2_USER_SGPR_COUNT, 5);
    int first = next;
    for (unsigned i = 0; i < 3; i++)
        dispatch->group_id_sgpr[i] = bit_field(rsrc2, RSRC2_GROUP_ID + i, 1) ? next++ : -1;
    if (target_has(&dispatch->kernel.gpu->target, GROUP_IDS_IN_TTMP))
        next = first;
    dispatch->group_info_sgpr = bit_field(rsrc2, RSRC2_GROUP_INFO, 1) ? next : -1;
    dispatch->thread_id_dimensions = MIN(bit_field(rsrc2, RSRC2_THREAD_ID_DIMENSIONS, 2) + 1, 3);
}

void dispatch_run(const struct queue *queue, const hsa_kernel_dispatch_packet_t *packet,
                  uint64_t index)
{
    const struct gpu *gpu = queue->gpu;
    if (!target_runs(&gpu->target))
        fatal("cannot run code for %s; see 'hip-sim --list-gpus'", gpu->target.name);

    const struct kernel_descriptor *descriptor = queue_host_pointer(
        queue, packet->kernel_object, sizeof *descriptor, 8, "kernel descriptor");
    bool wave32 =
        target_has(&gpu->target, WAVE32) && bit_field(descriptor->properties, PROPERTY_WAVE32, 1);
    struct dispatch dispatch = {
        .queue = queue,
        .kernel = {.gpu = gpu,
                   .entry = packet->kernel_object + (uint64_t)descriptor->entry_offset,
                   .lanes = wave32 ? 32 : 64},
        .mode = float_mode(&gpu->target, descriptor->rsrc1) | (wave32 ? MODE_WAVE32 : 0),
    };
    struct kernel *kernel = &dispatch.kernel;
    kernel->packet = queue->ring_address + index * sizeof *packet % queue->ring_bytes;
    kernel->arguments = (uintptr_t)packet->kernarg_address;
    read_shape(&dispatch, packet);
    read_sizes(kernel, packet);
    kernel->static_shared_bytes = descriptor->static_shared_bytes;
    kernel->stack_counts_lanes = bit_field(descriptor->properties, PROPERTY_PRIVATE_BUFFER, 1);
    if (settings.check)
        kernel->launched_at =
            packet_site_take(queue->ring_address, queue->ring_bytes / sizeof *packet, index);
    unsigned inputs = lay_out_user_sgprs(&dispatch, descriptor->properties, packet, index);
    bool preloaded =
        preload_arguments(&dispatch, descriptor, (uintptr_t)packet->kernarg_address, inputs);
    lay_out_system_registers(&dispatch, descriptor->rsrc2);

    kernel->code = code_acquire(gpu, translate_block);
    kernel->code_serial = code_serial(kernel->code);
    NOTIFY_OBSERVERS(launch, queue, kernel);
    dispatch.entry = code_find(
        kernel->code, kernel->entry + (preloaded ? PRELOAD_PROLOGUE_BYTES : 0), dispatch.mode);
    scheduler_run(&dispatch);
    NOTIFY_OBSERVERS(launch_end, queue, kernel);
    code_release(kernel->code);
}
