#include <hip-samples/device.h>

#include "kernel.h"

static_assert(TABLE_SIZE == HIPS_TABLE_SIZE, "the C side cannot include device.h");

static __global__ void every_function(int *output, const int *input)
{
    unsigned size = blockDim.x * blockDim.y * blockDim.z;
    unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned i = blockIdx.x * size + rank, count = BLOCKS * size;

    output[SQUARE * count + i] = hips_square_me(input[i]);
    output[LOOKUP * count + i] = hips_lookup(input[i]);
    output[WAVE_SUM * count + i] = hips_wave_sum(input[i]);
    output[WAVE_SCAN * count + i] = hips_wave_scan(input[i]);
    output[BLOCK_SUM * count + i] = hips_block_sum(input[i]);
    output[BLOCK_SCAN * count + i] = hips_block_scan(input[i]);
    output[SCAN_AGAIN * count + i] = hips_block_scan(~input[i]);
}

hipError_t set_table(const int *values)
{
    return hipMemcpyToSymbol(HIP_SYMBOL(hips_table), values, sizeof(hips_table));
}

hipError_t launch_every_function(int *output, const int *input, const unsigned block[3])
{
    every_function<<<BLOCKS, dim3(block[0], block[1], block[2])>>>(output, input);
    return hipGetLastError();
}
