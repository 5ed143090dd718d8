#include <string.h>

#include "sample.h"

void launch_unchecked(int *size, unsigned threads);

static void explain(hipError_t error)
{
    tap_comment("%s: %s", hipGetErrorName(error), hipGetErrorString(error));
}

/* A launch needs two checks: whether it was accepted, and whether it ran to its end. */
static void launch_properly(void)
{
    const int threads = 64;
    int *device_size = device_buffer(sizeof(int));
    launch_unchecked(device_size, threads);
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipDeviceSynchronize());
    expect_device_ints(device_size, &threads, 1, "a proper launch works");
    HIP_CHECK(hipFree(device_size));
}

/* A call returns its error. Some errors are answers, on which a program can act. */
static void ask_for_too_much(void)
{
    void *buffer;
    hipError_t error = hipMalloc(&buffer, 1024 * sample_device()->totalGlobalMem);
    expect(error == hipErrorOutOfMemory, "too large an allocation is refused");
    explain(error);

    /* The error is also kept as the last error. Clear it, or a later launch may get the blame. */
    expect(hipGetLastError() == error, "the runtime remembers the refusal");
}

/* A launch returns nothing. If it is refused, only the last error says so. */
static void launch_too_large_a_block(void)
{
    int *device_size = device_buffer(sizeof(int));
    launch_unchecked(device_size, 2 * sample_device()->maxThreadsPerBlock);

    hipError_t error = hipPeekAtLastError();
    expect(error != hipSuccess, "too large a block is refused");
    explain(error);
    expect(hipGetLastError() == error, "peeking left the error in place");
    expect(hipGetLastError() == hipSuccess, "getting it cleared it");

    /* Waiting does not report it: no kernel was queued, so none went wrong. */
    expect(hipDeviceSynchronize() == hipSuccess, "synchronizing finds nothing amiss");
    int poison;
    memset(&poison, POISON_BYTE, sizeof(poison));
    expect_device_ints(device_size, &poison, 1, "the kernel never ran");
    HIP_CHECK(hipFree(device_size));
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Provokes errors and recovers."});
    launch_properly();
    ask_for_too_much();
    launch_too_large_a_block();
    /* Neither error has done any lasting harm. */
    launch_properly();
    return sample_finish();
}
