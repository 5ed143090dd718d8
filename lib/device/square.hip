#include <hip-samples/device.h>

__device__ int hips_square_me(int value)
{
    return (int)((unsigned)value * (unsigned)value);
}
