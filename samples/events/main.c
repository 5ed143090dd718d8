#include <stdlib.h>

#include "sample.h"

hipError_t launch_add(int *output, const int *input, int addend, size_t count, hipStream_t stream);

/* Adds 1 on one stream and then 20 on another. Returns the milliseconds that this took. */
static float add_in_two_steps(int *output, int *middle, const int *input, size_t count)
{
    hipStream_t producer, consumer;
    hipEvent_t started, produced, consumed;
    HIP_CHECK(hipStreamCreate(&producer));
    HIP_CHECK(hipStreamCreate(&consumer));
    HIP_CHECK(hipEventCreate(&started));
    HIP_CHECK(hipEventCreate(&consumed));
    /* An event that only orders work is cheaper without a clock. */
    HIP_CHECK(hipEventCreateWithFlags(&produced, hipEventDisableTiming));

    /* Only for the test's sake: a consumer that does not wait must not be right by luck. */
    delay_stream(producer);

    /* Recording puts a marker into the stream. The event happens when the GPU gets there. */
    HIP_CHECK(hipEventRecord(started, producer));
    HIP_CHECK(launch_add(middle, input, 1, count, producer));
    HIP_CHECK(hipEventRecord(produced, producer));

    /* The consumer's later work waits for the event. The host does not. */
    HIP_CHECK(hipStreamWaitEvent(consumer, produced, 0));
    HIP_CHECK(launch_add(output, middle, 20, count, consumer));
    HIP_CHECK(hipEventRecord(consumed, consumer));

    /* Now the host waits. */
    HIP_CHECK(hipEventSynchronize(consumed));
    expect(hipEventQuery(produced) == hipSuccess, "the producer finished before the consumer");

    float milliseconds;
    HIP_CHECK(hipEventElapsedTime(&milliseconds, started, consumed));

    HIP_CHECK(hipEventDestroy(produced));
    HIP_CHECK(hipEventDestroy(consumed));
    HIP_CHECK(hipEventDestroy(started));
    HIP_CHECK(hipStreamDestroy(consumer));
    HIP_CHECK(hipStreamDestroy(producer));
    return milliseconds;
}

static void add_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, bytes);
    int *device_middle = device_buffer(bytes);
    int *device_output = device_buffer(bytes);

    float milliseconds = add_in_two_steps(device_output, device_middle, device_input, count);
    expect(milliseconds > 0, "time passed between the events");
    tap_comment("%.4f ms for both kernels", milliseconds);

    for (size_t i = 0; i < count; i++)
        expected[i] += 21;
    expect_device_ints(device_output, expected, count, "adds to %zu numbers in two steps", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_middle));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Orders two streams by an event, and times them.",
                                  .count = 65536});
    for (size_t count; sample_next_count(&count);)
        add_on_gpu(count);
    return sample_finish();
}
