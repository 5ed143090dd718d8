/* Uses each member of the device archive, and sets its table from the host. */
#ifndef USE_DEVICE_H
#define USE_DEVICE_H

#include <hip-samples/device.h>

#include "expect.h"

static __global__ void scan_squares(int *sums)
{
    sums[threadIdx.x] = hips_block_scan(hips_square_me(hips_lookup(threadIdx.x)));
}

static inline void use_device_archive(void)
{
    int table[HIPS_TABLE_SIZE], sums[HIPS_TABLE_SIZE];
    for (int i = 0; i < HIPS_TABLE_SIZE; i++)
        table[i] = 3 * i + 1;

    int *device_sums;
    EXPECT(hipMalloc(&device_sums, sizeof sums), hipSuccess);
    EXPECT(hipMemcpyToSymbol(HIP_SYMBOL(hips_table), table, sizeof table), hipSuccess);
    scan_squares<<<1, HIPS_TABLE_SIZE>>>(device_sums);
    EXPECT(hipGetLastError(), hipSuccess);
    EXPECT(hipMemcpy(sums, device_sums, sizeof sums, hipMemcpyDeviceToHost), hipSuccess);
    EXPECT(hipFree(device_sums), hipSuccess);

    for (int i = 0, sum = 0; i < HIPS_TABLE_SIZE; i++) {
        sum += table[i] * table[i];
        EXPECT(sums[i], sum);
    }
}

#endif
