/* Both libraries, and a __device__ variable and function from own.hip. */
#include "use-device.h"
#include "use-host.h"

extern __device__ int own_value;
__device__ void square_own_value(void);

static __global__ void square_and_add_one(void)
{
    square_own_value();
    own_value++;
}

int main(void)
{
    use_host_library();
    use_device_archive();

    int value = 12;
    EXPECT(hipMemcpyToSymbol(HIP_SYMBOL(own_value), &value, sizeof value), hipSuccess);
    square_and_add_one<<<1, 1>>>();
    EXPECT(hipGetLastError(), hipSuccess);
    EXPECT(hipMemcpyFromSymbol(&value, HIP_SYMBOL(own_value), sizeof value), hipSuccess);
    EXPECT(value, 12 * 12 + 1);
    puts("PASSED!");
    return 0;
}
