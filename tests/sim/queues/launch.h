/* Launches assembled code through a compute queue. */
#ifndef TEST_LAUNCH_H
#define TEST_LAUNCH_H

#include "../instructions/family.h"
#include "../rig_queue.h"

enum {
    KERNEL_DESCRIPTOR_ADDRESS = QUEUE_END_ADDRESS,
    ARGUMENTS_ADDRESS = KERNEL_DESCRIPTOR_ADDRESS + 0x100,
    RESULTS_ADDRESS = RIG_DATA_ADDRESS + 0x1000,
    RESULTS_BYTES = RIG_DATA_BYTES - 0x1000,
};

/* The fields of the kernel descriptor and of the packet, as LLVM's AMDGPUUsage names them. */
struct launch {
    uint32_t rsrc1, rsrc2;
    uint16_t properties, preload;
    uint32_t grid[3], group[3];
    uint32_t shared_bytes, private_bytes;
};

/* Loads the code, and describes it. */
hsa_kernel_dispatch_packet_t prepare_launch(const struct snippet *code,
                                            const struct launch *launch);

/* Runs it to its end in the open queue. Counts as a case. */
bool expect_launch(const struct snippet *code, const struct launch *launch);

/* Makes an atomic return the old value. */
static inline const char *returning(void)
{
    return rig.major >= 12 ? "th:TH_ATOMIC_RETURN" : is_gfx94x() ? "sc0" : "glc";
}

#endif
