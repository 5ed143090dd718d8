#include <stdlib.h>

#include "sample.h"
#include "window.h"

hipError_t launch_moving_average(int *output, const int *input, size_t count);

static int *average_on_host(const int *input, size_t count)
{
    int *averages = host_buffer(count * sizeof(int));
    for (size_t i = 0; i < count; i++) {
        int sum = 0;
        for (size_t j = 0; j < WINDOW; j++)
            sum += input[i + j];
        averages[i] = sum / WINDOW;
    }
    return averages;
}

static void average_on_gpu(size_t count)
{
    size_t inputs = count + WINDOW - 1;
    int *host_input = seeded_ints(inputs, -1000000, 1000000);
    int *device_input = copy_to_device(host_input, inputs * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(launch_moving_average(device_output, device_input, count));

    int *expected = average_on_host(host_input, count);
    expect_device_ints(device_output, expected, count, "averages %zu windows of %d", count, WINDOW);
    stopwatch_report(&watch, (inputs + count) * sizeof(int), "GB/s");

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Averages a window that slides along a vector.",
                                  .count = 1 << 18});
    for (size_t count; sample_next_count(&count);)
        average_on_gpu(count);
    return sample_finish();
}
