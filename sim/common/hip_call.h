/* A call that the program has made to HIP, as the preloaded library tells the checkers of it. */
#ifndef SIM_HIP_CALL_H
#define SIM_HIP_CALL_H

#include <stdbool.h>
#include <stdint.h>

enum hip_action {
    HIP_LAUNCH,
    HIP_COPY, /* or fill */
    HIP_ALLOCATE,
    HIP_FREE,
    HIP_DEFINE, /* a __managed__ variable */
    HIP_PLACE,  /* managed memory is moved to a GPU, or made coarse-grained */
    HIP_RESET,
    HIP_READ_ERROR,
};

enum hip_memory {
    HIP_PLAIN,
    HIP_PINNED,
    HIP_MANAGED,
    HIP_POOLED,
};

struct hip_range {
    uint64_t address, bytes; /* the address is 0 if there is none, or it is not known */
};

struct hip_dimensions {
    uint32_t x, y, z;
};

struct hip_call {
    enum hip_action action;
    const char *name;
    int error; /* what it returned */
    const void *return_address;
    uint64_t start_time;

    struct hip_range range, source;
    enum hip_memory memory;
    bool is_coherent; /* the program asked for that by name */

    struct hip_dimensions grid, block;
    uint64_t shared_bytes;
    bool has_no_result; /* it was written as <<<...>>> */

    /* hipGetErrorName and hipPeekAtLastError */
    const char *(*name_of_error)(int error);
    int (*last_error)(void);
};

#endif
