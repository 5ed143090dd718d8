#include <hip-samples/device.h>

__constant__ int hips_table[HIPS_TABLE_SIZE];

__device__ int hips_lookup(unsigned index)
{
    return hips_table[index % HIPS_TABLE_SIZE];
}
