#include <stdlib.h>
#include <string.h>

#include "sample.h"

/* An empty buffer still gets an address, so that no caller has to treat it specially. */
static size_t at_least_one(size_t bytes)
{
    return bytes > 0 ? bytes : 1;
}

void *host_buffer(size_t bytes)
{
    void *buffer = malloc(at_least_one(bytes));
    if (!buffer)
        sample_fail("no host memory for %zu bytes", bytes);
    return memset(buffer, POISON_BYTE, bytes);
}

void *device_buffer(size_t bytes)
{
    void *buffer;
    HIP_CHECK(hipMalloc(&buffer, at_least_one(bytes)));
    HIP_CHECK(hipMemset(buffer, POISON_BYTE, bytes));
    /* hipMemset may return early, and work on another stream could overtake it. */
    HIP_CHECK(hipStreamSynchronize(NULL));
    return buffer;
}

void *pinned_buffer(size_t bytes)
{
    void *buffer;
    HIP_CHECK(hipHostMalloc(&buffer, at_least_one(bytes), hipHostMallocDefault));
    return memset(buffer, POISON_BYTE, bytes);
}

void *copy_to_device(const void *host, size_t bytes)
{
    void *device;
    HIP_CHECK(hipMalloc(&device, at_least_one(bytes)));
    HIP_CHECK(hipMemcpy(device, host, bytes, hipMemcpyHostToDevice));
    /* On NVIDIA, so may a copy from pageable memory. */
    HIP_CHECK(hipStreamSynchronize(NULL));
    return device;
}

void *copy_to_host(const void *device, size_t bytes)
{
    void *host = host_buffer(bytes);
    HIP_CHECK(hipMemcpy(host, device, bytes, hipMemcpyDeviceToHost));
    return host;
}
