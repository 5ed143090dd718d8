/* The GPUs as the HIP runtime sees them. */
#ifndef GPUS_H
#define GPUS_H

#include "child.h"
#include "device.h"

#define MAX_GPUS 128

struct gpu {
    char name[256];
    char target[TARGET_SIZE];
    int wave_size;
    bool simulated;
    bool has_code;
};

struct runtime {
    struct ending ending; /* of the child that asked; nothing else is valid unless it exited 0 */
    char error[64];       /* the name of the HIP error that it met, or empty */
    int version, driver_version;
    int gpu_count;
    struct gpu gpus[MAX_GPUS];
};

/* hip-sim says so in the name of each GPU. */
bool is_simulated(const char *gpu_name);

/* Asks from a child, since a runtime that meets the wrong GPU can crash or hang. */
const struct runtime *query_runtime(int seconds);

/* The HIP_VISIBLE_DEVICES setting that shows only GPU `only`, or if that is -1, all with code. */
char *visibility_setting(const struct runtime *runtime, int only);

/* The command that runs a sample on a GPU that has code. */
struct words command_on_gpu(const struct runtime *runtime, int index, const char *program);

#endif
