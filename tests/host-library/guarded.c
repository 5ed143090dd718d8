/* Buffers of random bytes, compared whole, so that a stray write is noticed wherever it lands. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "gpu-tests.h"

char *random_bytes(size_t count)
{
    char *bytes = host_buffer(count + sizeof(uint32_t));
    uint64_t state = random_below(SIZE_MAX);

    for (size_t i = 0; i < count; i += sizeof(uint32_t)) {
        state = state * 6364136223846793005u + 1;
        memcpy(bytes + i, &(uint32_t){state >> 32}, sizeof(uint32_t));
    }
    return bytes;
}

char *upload_source(const char *host, size_t offset, size_t end)
{
    char *device;

    HIP_CHECK(hipMalloc((void **)&device, end));
    HIP_CHECK(hipMemcpy(device + offset, host + offset, end - offset, hipMemcpyHostToDevice));
    return device;
}

void require_success(hips_status status, const char *what)
{
    if (status != HIPS_SUCCESS)
        sample_fail("%s: %s", what, hips_strerror(status));
}

bool device_matches(const char *device, const char *expected, size_t bytes, const char *what)
{
    char *actual = copy_to_host(device, bytes);
    bool equal = memcmp(actual, expected, bytes) == 0;

    if (!equal) {
        size_t first = 0;
        while (actual[first] == expected[first])
            first++;
        tap_comment("%s: byte %zu is 0x%02hhx, not 0x%02hhx", what, first, actual[first],
                    expected[first]);
    }
    free(actual);
    return equal;
}
