/* Finds the GPU that a sample runs on. */
#include <unistd.h>

#include "device.h"
#include "sample.h"

static hipDeviceProp_t properties;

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
    require_code_for_device();
}

const hipDeviceProp_t *sample_device(void)
{
    return &properties;
}
