#include "offset.h"

__constant__ int current_offset;

__device__ int add_offset(int value)
{
    return value + current_offset;
}
