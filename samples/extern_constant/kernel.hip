/* Defines the constant and reads it. */
#include "launch.h"
#include "line.h"

#define BLOCK_SIZE 256

__constant__ int line::coefficients[2];

static __global__ void apply_line(int *output, const int *input, size_t count)
{
    size_t i = (size_t)blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < count)
        output[i] = line::coefficients[0] * input[i] + line::coefficients[1];
}

extern "C" hipError_t launch_line(int *output, const int *input, size_t count)
{
    apply_line<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE>>>(output, input, count);
    return hipGetLastError();
}
