#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum {
    STEPS = 8,
    REPLAYS = 3,
};

hipError_t launch_step(int *numbers, int addend, size_t count, hipStream_t stream);

/* Between Begin and End the stream runs nothing. It writes down each call, with its arguments. */
static hipGraph_t capture(int *host, int *device, size_t count, hipStream_t stream)
{
    size_t bytes = count * sizeof(int);
    hipGraph_t graph;
    HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    if (bytes > 0)
        HIP_CHECK(hipMemcpyAsync(device, host, bytes, hipMemcpyHostToDevice, stream));
    for (int step = 0; step < STEPS; step++)
        HIP_CHECK(launch_step(device, step, count, stream));
    if (bytes > 0)
        HIP_CHECK(hipMemcpyAsync(host, device, bytes, hipMemcpyDeviceToHost, stream));
    HIP_CHECK(hipStreamEndCapture(stream, &graph));
    return graph;
}

/* The graph holds addresses, not data. New input goes into the same buffer. */
static void replay(hipGraphExec_t executable, int *host, size_t count, hipStream_t stream)
{
    int *expected = seeded_ints(count, -1000, 1000);
    memcpy(host, expected, count * sizeof(int));

    HIP_CHECK(hipGraphLaunch(executable, stream));
    HIP_CHECK(hipStreamSynchronize(stream));

    for (int step = 0; step < STEPS; step++)
        for (size_t i = 0; i < count; i++)
            expected[i] = 2 * expected[i] + step;
    expect_ints(host, expected, count, "replays %d steps on %zu new numbers", STEPS, count);
    free(expected);
}

static void capture_and_replay(size_t count)
{
    int *host_numbers = pinned_buffer(count * sizeof(int));
    int *device_numbers = device_buffer(count * sizeof(int));
    /* The default stream cannot be captured. */
    hipStream_t stream;
    HIP_CHECK(hipStreamCreate(&stream));

    hipGraph_t graph = capture(host_numbers, device_numbers, count, stream);
    /* Checking and preparing the work happens here, once. */
    hipGraphExec_t executable;
    HIP_CHECK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    for (int i = 0; i < REPLAYS; i++)
        replay(executable, host_numbers, count, stream);

    HIP_CHECK(hipGraphExecDestroy(executable));
    HIP_CHECK(hipGraphDestroy(graph));
    HIP_CHECK(hipStreamDestroy(stream));
    HIP_CHECK(hipFree(device_numbers));
    HIP_CHECK(hipHostFree(host_numbers));
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Records copies and kernels once, and replays them.",
                                  .count = 4096});
    for (size_t count; sample_next_count(&count);)
        capture_and_replay(count);
    return sample_finish();
}
