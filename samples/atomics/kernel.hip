#include <hip/hip_runtime.h>

#include "launch.h"
#include "summary.h"

#define BLOCK_SIZE 256

/*
 * atomicCAS builds any atomic that is missing. It stores only if memory still holds what we last
 * saw, and returns what it found. If another thread got in between, think again.
 */
static __device__ void raise_to(float *highest, float value)
{
    int *bits = (int *)highest;
    int seen = *bits;
    while (value > __int_as_float(seen)) {
        int found = atomicCAS(bits, seen, __float_as_int(value));
        if (found == seen)
            break;
        seen = found;
    }
}

static __global__ void summarize(struct summary *summary, int *positives, const int *input,
                                 size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i >= count)
        return;

    /* An atomic returns the old value, so each thread draws a different place in the list. */
    if (input[i] > 0)
        positives[atomicAdd(&summary->positives, 1)] = input[i];
    atomicMin(&summary->lowest, input[i]);
    raise_to(&summary->highest, (float)input[i] / 8);
}

extern "C" hipError_t launch_summarize(struct summary *summary, int *positives, const int *input,
                                       size_t count)
{
    summarize<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(summary, positives, input, count);
    return hipGetLastError();
}
