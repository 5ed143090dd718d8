#include "device.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>

#include "tap.h"

void device_target(const hipDeviceProp_t *device, char target[TARGET_SIZE])
{
#ifdef __HIP_PLATFORM_NVIDIA__
    snprintf(target, TARGET_SIZE, "sm_%d%d", device->major, device->minor);
#else
    snprintf(target, TARGET_SIZE, "%.*s", TARGET_SIZE - 1, device->gcnArchName);
#endif
}

hipError_t guarded_device_count(int *count, void (*on_abort)(int))
{
    signal(SIGABRT, on_abort);
    hipError_t error = hipGetDeviceCount(count);
    signal(SIGABRT, SIG_DFL);
    return error;
}

void require_device(int index, int count)
{
    if (index >= count)
        errx(STATUS_USAGE, "there is no device %d: the highest is %d", index, count - 1);
}
