/* There is no .hip file here: copies need no kernel of ours. */
#include <stdlib.h>
#include <string.h>

#include "sample.h"

static struct stopwatch time_copy(void *to, const void *from, size_t bytes, hipMemcpyKind direction)
{
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(hipMemcpyAsync(to, from, bytes, direction, NULL));
    return watch;
}

/* Sends the numbers from `host` to the GPU and back. Each leg starts with a poisoned target. */
static void there_and_back(const char *kind, int *host, const int *numbers, size_t count)
{
    size_t bytes = count * sizeof(int);
    int *device = device_buffer(bytes);

    memcpy(host, numbers, bytes);
    struct stopwatch watch = time_copy(device, host, bytes, hipMemcpyHostToDevice);
    expect_device_ints(device, numbers, count, "uploads %zu bytes of %s memory", bytes, kind);
    stopwatch_report(&watch, bytes, "GB/s");

    memset(host, POISON_BYTE, bytes);
    watch = time_copy(host, device, bytes, hipMemcpyDeviceToHost);
    expect_ints(host, numbers, count, "downloads %zu bytes to %s memory", bytes, kind);
    stopwatch_report(&watch, bytes, "GB/s");

    HIP_CHECK(hipFree(device));
}

static void within_the_gpu(const int *numbers, size_t count)
{
    size_t bytes = count * sizeof(int);
    int *device_from = copy_to_device(numbers, bytes);
    int *device_to = device_buffer(bytes);

    struct stopwatch watch = time_copy(device_to, device_from, bytes, hipMemcpyDeviceToDevice);
    expect_device_ints(device_to, numbers, count, "copies %zu bytes within the GPU", bytes);
    /* The same memory has to read each byte and write it. */
    stopwatch_report(&watch, 2 * bytes, "GB/s");

    HIP_CHECK(hipFree(device_to));
    HIP_CHECK(hipFree(device_from));
}

static void measure(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *numbers = numbered_ints(count);

    int *pageable = host_buffer(bytes);
    there_and_back("pageable", pageable, numbers, count);
    free(pageable);

    void *pinned;
    HIP_CHECK(hipHostMalloc(&pinned, bytes > 0 ? bytes : 1, hipHostMallocDefault));
    there_and_back("pinned", pinned, numbers, count);
    HIP_CHECK(hipHostFree(pinned));

    within_the_gpu(numbers, count);
    free(numbers);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Times copies; --size counts 4-byte words.", .count = 1 << 20});
    for (size_t count; sample_next_count(&count);)
        measure(count);
    return sample_finish();
}
