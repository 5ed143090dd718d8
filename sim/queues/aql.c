/* Compute queues, which carry the packets of the HSA Architected Queuing Language. */
#include "common/clock.h"
#include "common/fatal.h"
#include "common/util.h"
#include "isa/code.h"
#include "machine/memory.h"
#include "queues/dispatch.h"
#include "queues/signal.h"
#include "wave/observer.h"

enum {
    AMD_FORMAT_PM4 = 1,
    AMD_FORMAT_BARRIER_VALUE = 2,
    PM4_TYPE_3 = 3,
    DEPENDENCIES = 5,
};

/* hsa_amd_barrier_value_packet_t, which older headers lack. */
struct barrier_value {
    uint16_t header;
    uint8_t format, reserved[5];
    hsa_signal_t signal;
    int64_t value, mask;
    uint32_t condition;
};

union packet {
    uint32_t first_word;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier; /* barrier-OR has the same layout */
    struct barrier_value vendor;
};

static bool attach(struct queue *queue, const struct kfd_ioctl_create_queue_args *args)
{
    queue->descriptor_address =
        args->read_pointer_address - offsetof(amd_queue_t, read_dispatch_id);
    const amd_queue_t *descriptor =
        memory_host_pointer(queue->gpu, queue->descriptor_address, sizeof *descriptor, false);
    if (!descriptor)
        return false;
    /* Not ring_size, which on gfx8 counts a second mapping of the same ring. */
    queue->ring_bytes = descriptor->hsa_queue.size * sizeof(union packet);
    queue->ring_address = args->ring_base_address;
    queue->ring = memory_host_pointer(queue->gpu, queue->ring_address, queue->ring_bytes, false);
    return queue->ring && queue->ring_bytes;
}

static union packet *slot_of(const struct queue *queue, uint64_t index)
{
    return (union packet *)(queue->ring + index * sizeof(union packet) % queue->ring_bytes);
}

static unsigned type_of(uint32_t first_word)
{
    return bit_field(first_word, HSA_PACKET_HEADER_TYPE, HSA_PACKET_HEADER_WIDTH_TYPE);
}

static bool has_packet(const struct queue *queue)
{
    uint64_t index = *queue->read_index;
    return index < *queue->write_index &&
           type_of(__atomic_load_n(&slot_of(queue, index)->first_word, __ATOMIC_ACQUIRE)) !=
               HSA_PACKET_TYPE_INVALID;
}

struct barrier {
    hsa_signal_t handles[DEPENDENCIES];
    bool needs_all;
    int64_t mask, value;
    hsa_signal_condition_t condition;

    const amd_signal_t *signals[DEPENDENCIES];
    /* A bit for each signal. One that was met stays so, even if it is reused for other work. */
    unsigned present, *met;
};

static bool barrier_is_open(const void *context)
{
    const struct barrier *barrier = context;
    for (size_t i = 0; i < DEPENDENCIES; i++)
        if (bit_field(barrier->present & ~*barrier->met, i, 1) &&
            signal_meets(barrier->signals[i], barrier->mask, barrier->condition, barrier->value))
            *barrier->met |= 1U << i;
    return barrier->needs_all ? *barrier->met == barrier->present : *barrier->met != 0;
}

static void await_barrier(struct queue *queue, struct barrier barrier)
{
    unsigned met = 0;
    barrier.met = &met;
    for (size_t i = 0; i < DEPENDENCIES; i++) {
        barrier.signals[i] = signal_of_handle(queue, barrier.handles[i]);
        barrier.present |= barrier.signals[i] ? 1U << i : 0;
    }
    signals_await(queue, barrier_is_open, &barrier);
    for (size_t i = 0; i < DEPENDENCIES; i++)
        if (bit_field(met, i, 1))
            observe_signal(queue, signal_value_address(barrier.handles[i]), true);
}

static void run_barrier(struct queue *queue, const hsa_barrier_and_packet_t *packet, bool needs_all)
{
    struct barrier barrier = {
        .needs_all = needs_all, .mask = -1, .condition = HSA_SIGNAL_CONDITION_EQ};
    memcpy(barrier.handles, packet->dep_signal, sizeof barrier.handles);
    await_barrier(queue, barrier);
}

static void run_barrier_value(struct queue *queue, const struct barrier_value *packet)
{
    await_barrier(queue, (struct barrier){.handles = {packet->signal},
                                          .needs_all = true,
                                          .mask = packet->mask,
                                          .value = packet->value,
                                          .condition = packet->condition});
}

/* The runtime sends PM4 commands to empty the instruction caches after it has loaded code. On gfx8
 * they fill the slot themselves, with zeros where other packets name a signal. */
static void run_vendor_packet(struct queue *queue, const union packet *packet)
{
    if (packet->vendor.format == AMD_FORMAT_PM4 || packet->first_word >> 30 == PM4_TYPE_3)
        code_invalidate(queue->gpu);
    else if (packet->vendor.format == AMD_FORMAT_BARRIER_VALUE)
        run_barrier_value(queue, &packet->vendor);
    else
        fatal("damaged packet: unknown vendor format %u", packet->vendor.format);
}

static void execute(struct queue *queue, const union packet *packet, uint64_t index)
{
    unsigned type = type_of(packet->first_word);
    switch (type) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        dispatch_run(queue, &packet->dispatch, index);
        break;
    case HSA_PACKET_TYPE_BARRIER_AND:
    case HSA_PACKET_TYPE_BARRIER_OR:
        run_barrier(queue, &packet->barrier, type == HSA_PACKET_TYPE_BARRIER_AND);
        break;
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        run_vendor_packet(queue, packet);
        break;
    default:
        fatal("damaged packet: unknown type %u", type);
    }
}

static void run_packet(struct queue *queue)
{
    uint64_t index = *queue->read_index;
    union packet *slot = slot_of(queue, index), packet = *slot;
    amd_signal_t *done = signal_of_handle(queue, packet.dispatch.completion_signal);

    uint64_t start = done ? clock_gpu_ticks() : 0;
    execute(queue, &packet, index);
    if (queue->closing)
        return;

    __atomic_store_n(&slot->dispatch.header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
    *queue->read_index = index + 1;
    if (done) {
        done->start_ts = start;
        done->end_ts = clock_gpu_ticks();
        observe_signal(queue, signal_value_address(packet.dispatch.completion_signal), false);
        signal_complete(done);
    }
}

const struct queue_type aql_queue = {attach, has_packet, run_packet};
