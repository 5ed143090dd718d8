#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"
#include "timeline.h"

enum {
    STREAMS = 3,
    CHUNKS = 6,
    SPANS_PER_CHUNK = 3,
};

hipError_t launch_square(int *numbers, size_t count, hipStream_t stream);

static void enqueue_chunk(struct timeline *timeline, int track, hipStream_t stream, int *host,
                          int *device, size_t count)
{
    size_t bytes = count * sizeof(int);
    timeline_begin(timeline, "upload", track, stream);
    HIP_CHECK(hipMemcpyAsync(device, host, bytes, hipMemcpyHostToDevice, stream));
    timeline_end(timeline);

    timeline_begin(timeline, "square", track, stream);
    HIP_CHECK(launch_square(device, count, stream));
    timeline_end(timeline);

    timeline_begin(timeline, "download", track, stream);
    HIP_CHECK(hipMemcpyAsync(host, device, bytes, hipMemcpyDeviceToHost, stream));
    timeline_end(timeline);
}

/* The chunks take turns on the streams, so that one can be copied while another is squared. */
static char *square_and_trace(int *host, int *device, size_t count)
{
    hipStream_t streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        HIP_CHECK(hipStreamCreate(&streams[i]));

    struct timeline timeline;
    timeline_start(&timeline);
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        size_t first = count * chunk / CHUNKS, end = count * (chunk + 1) / CHUNKS;
        int turn = chunk % STREAMS;
        enqueue_chunk(&timeline, turn + 1, streams[turn], host + first, device + first,
                      end - first);
    }
    char *trace = timeline_finish(&timeline);

    for (int i = 0; i < STREAMS; i++)
        HIP_CHECK(hipStreamDestroy(streams[i]));
    return trace;
}

/* Reads the trace back. On each track, a bar must end before the next one starts. */
static void check_trace(const char *trace)
{
    const double rounding = 1;
    double busy_until[STREAMS + 1] = {0}, busy = 0;
    int in_order = 0;
    for (const char *next = trace; (next = strstr(next, "\"tid\"")); next++) {
        int track;
        double start, duration;
        if (sscanf(next, "\"tid\":%d,\"ts\":%lf,\"dur\":%lf", &track, &start, &duration) != 3 ||
            track < 1 || track > STREAMS)
            break;
        in_order += start + rounding >= busy_until[track] && duration + rounding >= 0;
        busy_until[track] = start + duration;
        busy += duration;
    }
    expect_ints(&in_order, &(int){CHUNKS * SPANS_PER_CHUNK}, 1, "traces every step, in order");
    expect(busy > 0, "the steps took time");
}

static void profile(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *expected = numbered_ints(count);
    int *host_numbers = memcpy(pinned_buffer(bytes), expected, bytes);
    int *device_numbers = device_buffer(bytes);

    char *trace = square_and_trace(host_numbers, device_numbers, count);

    for (size_t i = 0; i < count; i++)
        expected[i] *= expected[i];
    expect_ints(host_numbers, expected, count, "squares %zu numbers in chunks", count);
    check_trace(trace);
    if (sample_at_first_size())
        sample_write_output(trace);

    HIP_CHECK(hipFree(device_numbers));
    HIP_CHECK(hipHostFree(host_numbers));
    free(trace);
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Records a timeline of work on several streams.",
                                  .count = 1 << 20,
                                  .output = "Write the trace, for Perfetto, to this new file"});
    for (size_t count; sample_next_count(&count);)
        profile(count);
    return sample_finish();
}
