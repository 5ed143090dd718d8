/* The simulated machine: its GPUs and the host. Constant once the runtime has started. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include <stdint.h>

#include "common/settings.h"
#include "common/target.h"

/* Flat addresses in these 4 GiB ranges mean shared and private memory. */
#define SHARED_APERTURE (UINT64_C(1) << 48)
#define PRIVATE_APERTURE (UINT64_C(2) << 48)

enum {
    COMPUTE_UNITS = 8,
    GRID_BARRIERS = 64,
    MAX_SHARED_BYTES = 64 * 1024,
    MAX_GROUP_THREADS = 1024,
};

struct gpu {
    unsigned index;
    uint32_t id; /* the driver's gpu_id */
    struct target target;
    char name[48];
};

extern struct machine {
    struct gpu gpus[MAX_GPUS];
    unsigned gpu_count;
    uint64_t memory_per_gpu;
    unsigned host_cores;
    bool xnack; /* GPUs reach all of the process's memory; the runtime may set it as it starts */
} machine;

void machine_configure(void);
const struct gpu *machine_find_gpu(uint32_t id);

#endif
