/* The host's time in a plain call, when every call has a new shape. */
#include "bench.h"
#include "clock.h"
#include "kernels.h"

enum {
    /* Large enough that the library plans a tile, which is its longest path. */
    JOB_BYTES = 20000000,
    /* Few enough that the GPU's queue never fills and holds the host up. */
    CALLS = 100,
    ROUNDS = 31
};

static double time_empty_launches(hipStream_t stream)
{
    MUST(hipStreamSynchronize(stream));

    double start = now();
    for (int i = 0; i < CALLS; i++)
        MUST(launch_empty(stream));
    return (now() - start) / CALLS;
}

static double time_calls(char *memory, size_t element_size, unsigned short random[3],
                         hipStream_t stream)
{
    struct trial trials[CALLS];

    for (int i = 0; i < CALLS; i++)
        trials[i] = random_trial(random, JOB_BYTES / element_size);
    MUST(hipStreamSynchronize(stream));

    double start = now();
    for (int i = 0; i < CALLS; i++)
        require_library(hips_transpose(memory + JOB_BYTES, memory, trials[i].rows, trials[i].cols,
                                       element_size, trials[i].batch, stream));
    return (now() - start) / CALLS;
}

struct call_cost measure_call_cost(size_t element_size, unsigned seed)
{
    unsigned short random[3] = {element_size, seed, seed >> 16};
    double library[ROUNDS], empty[ROUNDS];
    hipStream_t stream;
    char *memory;

    MUST(hipMalloc((void **)&memory, 2 * (size_t)JOB_BYTES));
    MUST(hipStreamCreate(&stream));
    for (int round = 0; round < ROUNDS; round++) {
        empty[round] = time_empty_launches(stream);
        library[round] = time_calls(memory, element_size, random, stream);
    }
    MUST(hipStreamSynchronize(stream));
    MUST(hipStreamDestroy(stream));
    MUST(hipFree(memory));
    return (struct call_cost){element_size, median(library, ROUNDS), median(empty, ROUNDS)};
}
