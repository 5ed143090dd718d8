#include "device.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "sample.h"

static hipDeviceProp_t properties;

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

static void skip_after_abort(int signal_number)
{
    static const char plan[] = "1..0 # SKIP no usable GPU: the HIP runtime gave up while starting, "
                               "as it does if this program has no code for one of the GPUs; "
                               "see hip-samples doctor\n";
    (void)signal_number;
    _exit(write(STDOUT_FILENO, plan, sizeof(plan) - 1) > 0 ? STATUS_SKIPPED : STATUS_FAILED);
}

/* Of all calls, only this one tells "no GPU" from other errors on every version of ROCm. */
static int count_devices(void)
{
    int count = 0;
    hipError_t error = guarded_device_count(&count, skip_after_abort);
    if (error != hipSuccess || count == 0)
        sample_skip("no usable GPU: hipGetDeviceCount gave %s; see hip-samples doctor",
                    hipGetErrorName(error));
    return count;
}

void require_device(int index, int count)
{
    if (index >= count)
        errx(STATUS_USAGE, "there is no device %d: the highest is %d", index, count - 1);
}

void select_device(int index)
{
    int count = count_devices();
    require_device(index, count);
    HIP_CHECK(hipSetDevice(index));
    HIP_CHECK(hipGetDeviceProperties(&properties, index));

    char target[TARGET_SIZE];
    device_target(&properties, target);
    tap_comment("device %d: %s, %s, wave size %d", index, properties.name, target,
                properties.warpSize);
}

const hipDeviceProp_t *sample_device(void)
{
    return &properties;
}
