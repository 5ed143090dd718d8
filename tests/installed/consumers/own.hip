/* The program's own relocatable device code, which both.hip uses. */
#include <hip-samples/device.h>

__device__ int own_value;

__device__ void square_own_value(void)
{
    own_value = hips_square_me(own_value);
}
