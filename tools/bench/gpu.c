/* Finds the GPU, and ends the program when a call fails. */
#include <err.h>
#include <unistd.h>

#include "bench.h"
#include "gpus.h"
#include "tap.h"

void require_hip(hipError_t error, const char *call)
{
    if (error == hipErrorNoBinaryForGpu || error == hipErrorInvalidDeviceFunction)
        errx(STATUS_SKIPPED, "this program has no code for the GPU; see hip-samples doctor");
    if (error != hipSuccess)
        errx(STATUS_FAILED, "%s gave %s", call, hipGetErrorName(error));
}

void require_library(hips_status status)
{
    if (status != HIPS_SUCCESS)
        errx(status == HIPS_ERROR_NO_CODE ? STATUS_SKIPPED : STATUS_FAILED, "%s",
             hips_strerror(status));
}

static void skip_after_abort(int signal_number)
{
    static const char message[] = "no usable GPU: the HIP runtime gave up while starting; "
                                  "see hip-samples doctor\n";

    (void)signal_number;
    _exit(write(STDERR_FILENO, message, sizeof(message) - 1) > 0 ? STATUS_SKIPPED : STATUS_FAILED);
}

void open_gpu(int index, struct report *report)
{
    int count = 0;

    hipError_t error = guarded_device_count(&count, skip_after_abort);
    if (error != hipSuccess || count == 0)
        errx(STATUS_SKIPPED, "no usable GPU: hipGetDeviceCount gave %s; see hip-samples doctor",
             hipGetErrorName(error));
    require_device(index, count);

    MUST(hipSetDevice(index));
    MUST(hipGetDeviceProperties(&report->device, index));
    device_target(&report->device, report->target);
    report->simulated = is_simulated(report->device.name);
}
