#include "machine/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/fatal.h"
#include "common/run.h"
#include "machine/program.h"

#define MAX_MEMORY_PER_GPU (UINT64_C(16) << 30)
#define MEMORY_GRANULE (UINT64_C(256) << 20)

/* Each thread may hold one of the runtime's hostcall packets, and there may be as few as 128. */
#define MAX_HOST_CORES 64U

struct machine machine;

static void add_gpu(const struct target *target)
{
    struct gpu *gpu = &machine.gpus[machine.gpu_count];
    gpu->index = machine.gpu_count++;
    gpu->id = 1000 + gpu->index;
    gpu->target = *target;
    snprintf(gpu->name, sizeof gpu->name, "hip-sim %.11s (simulated)", target->name);
}

static void add_gpus(void)
{
    struct target targets[MAX_GPUS];
    const char *list = *settings.gpus ? settings.gpus : NULL;
    int length = list ? target_parse_list(list, targets, MAX_GPUS) : 1;
    uint64_t copies = settings.count;
    if (length < 1 || copies < 1 || copies > (unsigned)(MAX_GPUS / length))
        fatal(ENV_GPUS " or " ENV_COUNT " is not as hip-sim set it");
    if (!list)
        targets[0] = program_target();

    for (int i = 0; i < length; i++)
        for (uint64_t copy = 0; copy < copies; copy++)
            add_gpu(&targets[i]);
}

void machine_configure(void)
{
    uint64_t host_memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    machine.memory_per_gpu = MIN(roundup(host_memory / 2, MEMORY_GRANULE), MAX_MEMORY_PER_GPU);

    /* The call fails on a machine with more cores than the set holds. */
    cpu_set_t cores;
    bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
    machine.host_cores = known ? MIN((unsigned)CPU_COUNT(&cores), MAX_HOST_CORES) : MAX_HOST_CORES;
    add_gpus();
    machine.xnack = machine.gpus[0].target.xnack;
}

const struct gpu *machine_find_gpu(uint32_t id)
{
    for (unsigned i = 0; i < machine.gpu_count; i++)
        if (machine.gpus[i].id == id)
            return &machine.gpus[i];
    return NULL;
}
