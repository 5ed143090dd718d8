/* The paths of the GPU driver. */
#ifndef SIM_PATHS_H
#define SIM_PATHS_H

/* Include this first: these would rename or inline the C library functions that we define. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <sys/types.h>

/* ROCm runs only on 64-bit hosts, where the large-file variants are the same functions. */
_Static_assert(sizeof(off_t) == sizeof(off64_t), "hip-sim needs a 64-bit host");

enum {
    NOT_OURS = -2,
};

/* Returns a descriptor, -1 and errno, or NOT_OURS. */
int open_simulated(const char *path, int flags);

/* The rest of a path in the KFD topology, or NULL. */
const char *topology_path(const char *path);

#endif
