/* What /dev and /sys say about AMD's driver. Reading it changes nothing and needs no root. */
#ifndef MACHINE_H
#define MACHINE_H

#include "gpus.h"

struct device_node {
    const char *path;
    int error; /* from opening it for reading and writing; 0 if that worked */
    /* Filled in if the error is EACCES: */
    const char *group; /* NULL if this user namespace does not map it */
    bool group_may_use;
    bool user_is_listed; /* in the group database, which a login reads only once */
};

struct driver_gpu {
    const char *processor; /* the true one, whatever HSA_OVERRIDE_GFX_VERSION says */
    bool lacks_pcie_atomics;
    struct device_node render_node;
};

struct machine {
    const char *user;
    bool has_amd_card;
    bool driver_loaded;
    bool simulated;
    const char *driver_version;
    struct device_node kfd;
    int gpu_count;
    struct driver_gpu gpus[MAX_GPUS];
};

/* `root` goes before each path: "" for this machine. */
struct machine inspect_machine(const char *root);

#endif
