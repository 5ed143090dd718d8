#include "rig_queue.h"

#include <hsa/amd_hsa_queue.h>
#include <unistd.h>

#include "common/util.h"
#include "queues/queue.h"

enum {
    AQL_PACKET_BYTES = 64,
    POLL_MICROSECONDS = 100,
    POLLS_TO_FINISH = 200000,
    POLLS_TO_STALL = 30,
};

static amd_queue_t *descriptor;
static enum queue_kind open_kind;
static uint32_t queue_id;

bool rig_can_launch(void)
{
    return target_runs(&machine.gpus[0].target);
}

bool rig_queue_open(enum queue_kind kind)
{
    memset(rig.data, 0, RIG_DATA_BYTES);
    open_kind = kind;
    descriptor = rig_host_pointer(QUEUE_DESCRIPTOR_ADDRESS);
    descriptor->hsa_queue.size = QUEUE_RING_BYTES / AQL_PACKET_BYTES;
    uint8_t *ring = rig_host_pointer(QUEUE_RING_ADDRESS);
    for (size_t i = 0; i < QUEUE_RING_BYTES && kind == COMPUTE_QUEUE; i += AQL_PACKET_BYTES)
        ring[i] = HSA_PACKET_TYPE_INVALID;

    struct kfd_ioctl_create_queue_args args = {
        .ring_base_address = QUEUE_RING_ADDRESS,
        .ring_size = QUEUE_RING_BYTES,
        .read_pointer_address = QUEUE_DESCRIPTOR_ADDRESS + offsetof(amd_queue_t, read_dispatch_id),
        .write_pointer_address =
            QUEUE_DESCRIPTOR_ADDRESS + offsetof(amd_queue_t, write_dispatch_id),
        .gpu_id = machine.gpus[0].id,
    };
    bool opened = queue_create(kind == COMPUTE_QUEUE ? &aql_queue : &sdma_queue, &args) == 0;
    queue_id = args.queue_id;
    return opened;
}

void rig_queue_close(void)
{
    queue_destroy(queue_id);
}

uint64_t rig_queue_submit(const void *packet, size_t bytes)
{
    uint8_t *ring = rig_host_pointer(QUEUE_RING_ADDRESS);
    size_t unit = open_kind == COMPUTE_QUEUE ? AQL_PACKET_BYTES : 1;
    uint64_t index = descriptor->write_dispatch_id;
    for (size_t i = 0; i < bytes; i++)
        ring[(index * unit + i) % QUEUE_RING_BYTES] = ((const uint8_t *)packet)[i];
    __atomic_store_n(&descriptor->write_dispatch_id, index + bytes / unit, __ATOMIC_SEQ_CST);
    queues_wake();
    return index;
}

static bool empties_within(unsigned polls)
{
    while (__atomic_load_n(&descriptor->read_dispatch_id, __ATOMIC_ACQUIRE) !=
           descriptor->write_dispatch_id) {
        if (polls-- == 0)
            return false;
        usleep(POLL_MICROSECONDS);
    }
    return true;
}

bool rig_queue_finishes(void)
{
    return empties_within(POLLS_TO_FINISH);
}

bool rig_queue_stalls(void)
{
    return !empties_within(POLLS_TO_STALL);
}
