/* Usage: streams bug|fixed
 * Runs cases with a race between streams, copies or two GPUs, or their mended twins, and names each
 * on stderr first. In each the first side is given time to finish, as it often does by luck. */
#include <unistd.h>

#include "cases.h"

enum {
    THREADS = 64,
    BYTES = THREADS * sizeof(int),
    STREAMS = 6, /* more than HIP has queues for by default */
};

static hipStream_t streams[STREAMS], &first = streams[0], &second = streams[1], &third = streams[2];
static hipEvent_t event;
static int *data, *other, *out, *pinned;

/* Each case has kernels of its own, or its race would count as a repeat. */
template <int CASE> __global__ void produce(int *to)
{
    to[threadIdx.x] = CASE;
}

template <int CASE> __global__ void consume(int *to, const int *from)
{
    to[threadIdx.x] = from[threadIdx.x];
}

#define PRODUCE(stream, to) produce<__LINE__><<<1, THREADS, 0, (stream)>>>(to)
#define CONSUME(stream, to, from) consume<__LINE__><<<1, THREADS, 0, (stream)>>>(to, from)

static void let_it_finish()
{
    usleep(10000);
}

static void order(hipStream_t earlier, hipStream_t later)
{
    check(hipEventRecord(event, earlier));
    let_it_finish();
    check(hipStreamWaitEvent(later, event, 0));
    let_it_finish();
}

static void copy(hipStream_t stream, int *to, const int *from)
{
    check(hipMemcpyAsync(to, from, BYTES, hipMemcpyDefault, stream));
}

static void no_wait(bool bug)
{
    PRODUCE(first, data);
    let_it_finish();
    if (!bug)
        check(hipStreamSynchronize(first));
    CONSUME(second, out, data);
}

static void wait_after_launch(bool bug)
{
    PRODUCE(first, data);
    if (!bug)
        check(hipStreamSynchronize(first));
    CONSUME(second, out, data);
    check(hipStreamSynchronize(first));
}

static void every_stream(bool bug)
{
    PRODUCE(streams[STREAMS - 1], data);
    if (!bug)
        check(hipDeviceSynchronize());
    CONSUME(streams[STREAMS - 5], out, data);
}

static void event_for_wrong_stream(bool bug)
{
    PRODUCE(first, data);
    order(first, bug ? third : second);
    CONSUME(second, out, data);
}

static void event_too_early(bool bug)
{
    if (bug)
        order(first, second);
    PRODUCE(first, data);
    if (!bug)
        order(first, second);
    CONSUME(second, out, data);
}

static void chain_of_events(bool bug)
{
    PRODUCE(first, data);
    if (!bug)
        order(first, third);
    order(third, second);
    CONSUME(second, out, data);
}

static void event_query(bool bug)
{
    PRODUCE(first, data);
    check(hipEventRecord(event, bug ? third : first));
    while (hipEventQuery(event) == hipErrorNotReady)
        usleep(100);
    CONSUME(second, out, data);
}

static void stream_query(bool bug)
{
    PRODUCE(first, data);
    while (hipStreamQuery(bug ? third : first) == hipErrorNotReady)
        usleep(100);
    CONSUME(second, out, data);
}

static void null_stream(bool bug)
{
    hipStream_t blocking;
    check(hipStreamCreate(&blocking));
    PRODUCE(bug ? first : blocking, data);
    let_it_finish();
    CONSUME(nullptr, out, data);
    let_it_finish();
    PRODUCE(blocking, out);
    check(hipStreamDestroy(blocking));
}

static void kernel_after_copy(bool bug)
{
    copy(first, data, pinned);
    let_it_finish();
    PRODUCE(first, other);
    CONSUME(bug ? second : first, out, data);
}

static void copy_after_kernel(bool bug)
{
    PRODUCE(first, data);
    let_it_finish();
    copy(first, pinned + THREADS, other);
    let_it_finish();
    copy(bug ? second : first, pinned, data);
}

static void small_blocking_copy(bool bug)
{
    PRODUCE(bug ? first : nullptr, data);
    let_it_finish();
    value_at(data);
}

static void pageable_copies(bool bug)
{
    static int pageable[2][THREADS];
    copy(first, data, pageable[0]);
    CONSUME(first, other, data);
    copy(first, pageable[1], other);
    PRODUCE(first, data);
    CONSUME(bug ? second : first, out, data);
}

static void callback(bool bug)
{
    static volatile bool was_called;
    was_called = false;
    PRODUCE(first, data);
    check(hipStreamAddCallback(
        bug ? third : first, [](hipStream_t, hipError_t, void *) { was_called = true; }, nullptr,
        0));
    while (!was_called)
        usleep(100);
    CONSUME(second, out, data);
}

static void wait_for_value(bool bug)
{
    void *value;
    check(hipExtMallocWithFlags(&value, sizeof(uint64_t), hipMallocSignalMemory));
    *static_cast<volatile uint64_t *>(value) = 0;
    if (!bug)
        check(hipStreamWaitValue64(second, value, 1, hipStreamWaitValueEq, UINT64_MAX));
    CONSUME(second, out, data);
    PRODUCE(first, data);
    check(hipStreamWriteValue64(first, value, 1, 0));
}

static void graph_with_branches(bool bug)
{
    hipGraph_t graph;
    hipGraphExec_t executable;
    check(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    PRODUCE(first, data);
    order(first, second);
    CONSUME(first, out, data);
    CONSUME(second, other, data);
    order(second, first);
    PRODUCE(first, data);
    check(hipStreamEndCapture(first, &graph));
    check(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    check(hipGraphLaunch(executable, first));
    if (!bug)
        order(first, third);
    CONSUME(third, out, other);
}

static void peer(bool bug)
{
    hipStream_t remote;
    check(hipSetDevice(1));
    check(hipDeviceEnablePeerAccess(0, 0));
    check(hipStreamCreate(&remote));
    int *far = allocate_zeros<int>(THREADS);
    check(hipSetDevice(0));
    PRODUCE(first, data);
    if (!bug)
        order(first, remote);
    check(hipSetDevice(1));
    CONSUME(remote, far, data);
    check(hipMemcpyPeerAsync(other, 0, far, 1, BYTES, remote));
    check(hipStreamSynchronize(remote));
    check(hipSetDevice(0));
    CONSUME(second, out, other);
}

static void run(const char *name, void (*test)(bool), bool bug)
{
    fprintf(stderr, "case %s\n", name);
    test(bug);
    check(hipDeviceSynchronize());
}

#define RUN(test) run(#test, test, argc == 2 && strcmp(argv[1], "bug") == 0)

int main(int argc, char **argv)
{
    data = allocate_zeros<int>(THREADS);
    other = allocate_zeros<int>(THREADS);
    out = allocate_zeros<int>(THREADS);
    pinned = allocate_pinned<int>(2 * THREADS);
    memset(pinned, 0, 2 * BYTES);
    check(hipEventCreate(&event));
    /* HIP sets a stream up at its first use, and may wait as it does. */
    for (hipStream_t &stream : streams) {
        check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
        PRODUCE(stream, out);
        check(hipStreamSynchronize(stream));
    }
    RUN(no_wait);
    RUN(wait_after_launch);
    RUN(every_stream);
    RUN(event_for_wrong_stream);
    RUN(event_too_early);
    RUN(chain_of_events);
    RUN(event_query);
    RUN(stream_query);
    RUN(null_stream);
    RUN(kernel_after_copy);
    RUN(copy_after_kernel);
    RUN(small_blocking_copy);
    RUN(pageable_copies);
    RUN(callback);
    RUN(wait_for_value);
    RUN(graph_with_branches);
    RUN(peer);
    return 0;
}
