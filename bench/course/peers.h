/* What NVIDIA's libraries do for the job of each algorithm sample, on the default stream. */
#ifndef PEERS_H
#define PEERS_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Device buffers that are large enough for any job, and the job's --size. */
struct job {
    void *output, *scratch;
    const void *ints, *floats;
    size_t scratch_bytes, size;
};

typedef hipError_t peer_function(struct job job);
peer_function cub_sum, cub_darts, cub_scan, cub_histogram, cub_sort, cublas_multiply;

#ifdef __cplusplus
}
#endif

#endif
