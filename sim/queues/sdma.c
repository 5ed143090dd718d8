/* Copy queues: the packets of the system DMA engine from gfx9 on. The indexes count bytes. */
#include "common/clock.h"
#include "common/util.h"
#include "machine/events.h"
#include "machine/memory.h"
#include "queues/signal.h"
#include "report/fault.h"
#include "wave/observer.h"

enum {
    LONGEST_PACKET = 13,
    PADDING = 0,
    ATOMIC_ADD_64 = 47,
    POLL_EQUAL = 3,
};

static uint64_t address_at(const uint32_t *words)
{
    return join_words(words[0], words[1]);
}

/* As much of a range as one buffer holds. */
static uint8_t *contiguous_part(const struct queue *queue, uint64_t address, uint64_t *size,
                                bool write)
{
    struct mapping mapping;
    if (!memory_find_mapping(queue->gpu, address, write, &mapping))
        stop_at_memory_fault(queue->gpu, write ? "copy's write" : "copy's read", address, *size);
    *size = MIN(*size, mapping.start + mapping.size - address);
    return mapping.host + (address - mapping.start);
}

static void copy(const struct queue *queue, uint64_t to, uint64_t from, uint64_t size)
{
    NOTIFY_OBSERVERS(copy, &(struct copy){queue, queue->gpu, to, from, size});
    for (uint64_t done = 0, part; done < size; done += part) {
        part = size - done;
        const uint8_t *source = contiguous_part(queue, from + done, &part, false);
        uint8_t *destination = contiguous_part(queue, to + done, &part, true);
        memmove(destination, source, part);
    }
}

static void copy_linear(const struct queue *queue, const uint32_t *words)
{
    copy(queue, address_at(words + 5), address_at(words + 3), bit_field(words[1], 0, 30) + 1);
}

/* The count is that of the bytes before the last element. */
static void fill(const struct queue *queue, const uint32_t *words)
{
    uint32_t element_bytes = 1U << bit_field(words[0], 30, 2);
    if (element_bytes > sizeof words[3])
        fatal("unknown element size in copy packet %#x", words[0]);
    uint64_t to = address_at(words + 1);
    uint64_t size = (bit_field(words[4], 0, 30) & -element_bytes) + element_bytes;
    NOTIFY_OBSERVERS(copy, &(struct copy){queue, queue->gpu, to, 0, size});
    for (uint64_t done = 0, part; done < size; done += part) {
        part = size - done;
        uint8_t *destination = contiguous_part(queue, to + done, &part, true);
        for (uint64_t i = 0; i < part; i++)
            destination[i] = (uint8_t)(words[3] >> 8 * ((done + i) & (element_bytes - 1)));
    }
}

/* The widths of a rectangle packet's fields. */
struct rectangle_format {
    unsigned xy, z, pitch, slice;
};

/* One side of a rectangle copy: an address, an origin and two pitches, all in elements. */
static uint64_t row_address(const uint32_t *side, struct rectangle_format bits,
                            unsigned element_shift, uint64_t y, uint64_t z)
{
    uint64_t pitch = bit_field(side[3], 32 - bits.pitch, bits.pitch) + 1;
    uint64_t slice = bit_field(side[4], 0, bits.slice) + UINT64_C(1);
    uint64_t element = bit_field(side[2], 0, bits.xy) +
                       (bit_field(side[2], 16, bits.xy) + y) * pitch +
                       (bit_field(side[3], 0, bits.z) + z) * slice;
    return address_at(side) + (element << element_shift);
}

static void copy_rectangle(const struct queue *queue, const uint32_t *words)
{
    static const struct rectangle_format gfx9 = {14, 11, 19, 28}, gfx12 = {16, 14, 16, 32};
    struct rectangle_format bits =
        target_has(&queue->gpu->target, WIDE_RECTANGLE_COPIES) ? gfx12 : gfx9;
    unsigned shift = bit_field(words[0], 29, 3);
    uint64_t row_bytes = (bit_field(words[11], 0, bits.xy) + UINT64_C(1)) << shift;
    for (uint64_t z = 0; z <= bit_field(words[12], 0, bits.z); z++)
        for (uint64_t y = 0; y <= bit_field(words[11], 16, bits.xy); y++)
            copy(queue, row_address(words + 6, bits, shift, y, z),
                 row_address(words + 1, bits, shift, y, z), row_bytes);
}

static void fence(const struct queue *queue, const uint32_t *words)
{
    _Atomic uint32_t *word = queue_host_pointer(queue, address_at(words + 1), 4, 4, "fence");
    observe_signal(queue, address_at(words + 1), false);
    *word = words[3];
    signals_changed();
}

static void interrupt(const struct queue *queue, const uint32_t *words)
{
    (void)queue, (void)words;
    events_interrupt();
}

struct poll {
    const _Atomic uint32_t *word;
    uint32_t value, mask;
};

static bool poll_is_met(const void *context)
{
    const struct poll *poll = context;
    return (*poll->word & poll->mask) == poll->value;
}

static void poll_memory(const struct queue *queue, const uint32_t *words)
{
    /* Polling a register instead flushes the host's write cache. */
    if (!bit_field(words[0], 31, 1))
        return;
    if (bit_field(words[0], 28, 3) != POLL_EQUAL)
        fatal("unknown comparison in copy packet %#x", words[0]);
    struct poll poll = {queue_host_pointer(queue, address_at(words + 1), 4, 4, "signal"), words[3],
                        words[4]};
    signals_await(queue, poll_is_met, &poll);
    observe_signal(queue, address_at(words + 1), true);
}

static void add(const struct queue *queue, const uint32_t *words)
{
    if (bit_field(words[0], 25, 7) != ATOMIC_ADD_64)
        fatal("unknown atomic in copy packet %#x", words[0]);
    _Atomic uint64_t *value = queue_host_pointer(queue, address_at(words + 1), 8, 8, "signal");
    observe_signal(queue, address_at(words + 1), false);
    *value += address_at(words + 3);
    signals_changed();
}

static void stamp(const struct queue *queue, const uint32_t *words)
{
    uint64_t *time = queue_host_pointer(queue, address_at(words + 1), 8, 8, "time stamp");
    *time = clock_gpu_ticks();
}

static const struct packet_type {
    uint16_t opcode; /* with the sub-opcode in the high byte */
    unsigned words;
    void (*run)(const struct queue *queue, const uint32_t *words);
} packet_types[] = {
    /* clang-format off */
    {PADDING, 1, NULL},
    {0x0001, 7, copy_linear},
    {0x0401, 13, copy_rectangle},
    {0x0005, 4, fence},
    {0x0006, 2, interrupt},
    {0x0008, 6, poll_memory},
    {0x000a, 8, add},
    {0x000b, 5, fill},
    {0x020d, 3, stamp},
    {0x0111, 5, NULL}, /* cache control */
    /* clang-format on */
};

static bool attach(struct queue *queue, const struct kfd_ioctl_create_queue_args *args)
{
    queue->ring_bytes = args->ring_size;
    queue->ring =
        memory_host_pointer(queue->gpu, args->ring_base_address, queue->ring_bytes, false);
    /* Refused a copy queue, as on gfx8, the runtime copies with a kernel. */
    return queue->ring && queue->ring_bytes && queue->ring_bytes % 4 == 0 &&
           target_has(&queue->gpu->target, COPY_QUEUES);
}

static bool has_packet(const struct queue *queue)
{
    return *queue->read_index < *queue->write_index;
}

static void run_packet(struct queue *queue)
{
    uint32_t words[LONGEST_PACKET];
    uint64_t start = *queue->read_index & ~UINT64_C(3);
    for (size_t i = 0; i < LENGTH(words); i++)
        memcpy(&words[i], queue->ring + (start + 4 * i) % queue->ring_bytes, 4);

    for (size_t i = 0; i < LENGTH(packet_types); i++) {
        const struct packet_type *type = &packet_types[i];
        if (type->opcode == (uint16_t)words[0]) {
            if (type->run)
                type->run(queue, words);
            unsigned skipped = type->opcode == PADDING ? bit_field(words[0], 16, 14) : 0;
            *queue->read_index = start + 4 * (type->words + skipped);
            return;
        }
    }
    fatal("damaged packet: unknown copy packet %#x", words[0]);
}

const struct queue_type sdma_queue = {attach, has_packet, run_packet};
