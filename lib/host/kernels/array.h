/* SPDX-License-Identifier: MIT */
/* Copy and square: one aligned vector of the destination a thread. */
#ifndef HIPS_KERNELS_ARRAY_H
#define HIPS_KERNELS_ARRAY_H

#include "vector.h"

/* On array elements, ?: chooses an address, which makes clang 22 keep the array in memory. */
DEVICE uint32_t choose(bool condition, uint32_t if_true, uint32_t if_false)
{
    return condition ? if_true : if_false;
}

/* Loads from any address, by cutting the two aligned vectors that it straddles. */
DEVICE vector load_unaligned(const char *address, uint32_t shift)
{
    const vector low = *(const vector *)(address - shift);
    if (shift == 0)
        return low;

    const vector high = *(const vector *)(address - shift + VECTOR_BYTES);
    uint32_t both[8] = {low.at[0],  low.at[1],  low.at[2],  low.at[3],
                        high.at[0], high.at[1], high.at[2], high.at[3]};
    vector cut;

    /* Registers cannot be indexed at run time, so the shift goes in steps: 8, 4, then the rest. */
#pragma unroll
    for (int i = 0; i < 6; i++)
        both[i] = choose(shift & 8, both[i + 2], both[i]);
#pragma unroll
    for (int i = 0; i < 5; i++)
        both[i] = choose(shift & 4, both[i + 1], both[i]);
#pragma unroll
    for (int i = 0; i < 4; i++)
        cut.at[i] = (uint32_t)(((uint64_t)both[i + 1] << 32 | both[i]) >> shift % 4 * 8);
    return cut;
}

/* The grid's last block takes the elements before and after the body. */
template <typename T, bool SQUARE>
static __global__ void __launch_bounds__(ARRAY_THREADS) map_array(const array_plan plan)
{
    const uint32_t index = blockIdx.x * ARRAY_THREADS + threadIdx.x;

    if (index < plan.vectors) {
        const uint32_t offset = plan.head_bytes + index * VECTOR_BYTES;
        const uint32_t shift = misalignment(plan.src + plan.head_bytes, VECTOR_BYTES - 1);
        vector v = load_unaligned(plan.src + offset, shift);

#pragma unroll
        for (uint32_t &word : v.at)
            word = SQUARE ? word * word : word;
        *(vector *)(plan.dst + offset) = v;
    } else if (blockIdx.x * ARRAY_THREADS >= plan.vectors) {
        uint32_t offset = threadIdx.x * sizeof(T);

        if (offset >= plan.head_bytes)
            offset += plan.vectors * VECTOR_BYTES;
        if (offset < plan.bytes) {
            const T element = *(const T *)(plan.src + offset);

            *(T *)(plan.dst + offset) = SQUARE ? element * element : element;
        }
    }
}

#endif
