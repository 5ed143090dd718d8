/* A queue of the rig's GPU, served by a thread of the simulator as under the real runtime. */
#ifndef TEST_RIG_QUEUE_H
#define TEST_RIG_QUEUE_H

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa.h>

#include "rig.h"

/* The queue takes the start of the rig's data. Its ring is short, so that it often wraps around. */
enum {
    QUEUE_DESCRIPTOR_ADDRESS = RIG_DATA_ADDRESS,
    QUEUE_RING_ADDRESS = RIG_DATA_ADDRESS + 0x400,
    QUEUE_RING_BYTES = 0x100,
    QUEUE_END_ADDRESS = QUEUE_RING_ADDRESS + QUEUE_RING_BYTES,
};

enum queue_kind {
    COMPUTE_QUEUE,
    COPY_QUEUE,
};

/* Under an old LLVM the simulator refuses to launch code for the newer targets. */
bool rig_can_launch(void);

/* Clears the rig's data. False if the GPU has no such queues. */
bool rig_queue_open(enum queue_kind kind);
void rig_queue_close(void);

/* There must be room in the ring. Returns the packet's index: in a copy queue, that of its first
 * byte. */
uint64_t rig_queue_submit(const void *packet, size_t bytes);

/* Whether all packets are done within some seconds. */
bool rig_queue_finishes(void);
/* Whether packets are left after some milliseconds. */
bool rig_queue_stalls(void);

static inline void *rig_host_pointer(uint64_t address)
{
    return rig.data + (address - RIG_DATA_ADDRESS);
}

#endif
