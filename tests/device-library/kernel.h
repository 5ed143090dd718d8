#ifndef KERNEL_H
#define KERNEL_H

#include <hip/hip_runtime_api.h>

/* The kernel writes one array for each of these, with an element per thread. */
enum function {
    SQUARE,
    LOOKUP,
    WAVE_SUM,
    WAVE_SCAN,
    BLOCK_SUM,
    BLOCK_SCAN,
    SCAN_AGAIN,
    FUNCTIONS
};

enum {
    BLOCKS = 3,
    TABLE_SIZE = 256
};

#ifdef __cplusplus
extern "C" {
#endif

hipError_t set_table(const int *values);
hipError_t launch_every_function(int *output, const int *input, const unsigned block[3]);

#ifdef __cplusplus
}
#endif

#endif
