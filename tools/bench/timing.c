/* Times work on the GPU, with events around many calls in a row. */
#include <stdlib.h>

#include "bench.h"

enum {
    SAMPLES = 5
};

/* Slow work is repeated less often, so that a sample takes about this long at most. */
#define SAMPLE_SECONDS 2e-3

struct timer {
    work *queue;
    const void *context;
    size_t calls;
    hipGraphExec_t graph; /* holds the calls, unless NULL */
    hipStream_t stream;
    hipEvent_t start, stop;
};

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), compare_doubles);
    return values[count / 2];
}

static void queue_calls(const struct timer *timer)
{
    if (timer->graph) {
        MUST(hipGraphLaunch(timer->graph, timer->stream));
        return;
    }
    for (size_t call = 0; call < timer->calls; call++)
        timer->queue(timer->context, call, timer->stream);
}

static void capture_calls(struct timer *timer)
{
    hipGraph_t graph;

    MUST(hipStreamBeginCapture(timer->stream, hipStreamCaptureModeGlobal));
    queue_calls(timer);
    MUST(hipStreamEndCapture(timer->stream, &graph));
    MUST(hipGraphInstantiate(&timer->graph, graph, NULL, NULL, 0));
    MUST(hipGraphDestroy(graph));
}

/* An untimed round goes first, so that the GPU is already busy when the clock starts. */
static double take_sample(const struct timer *timer)
{
    float milliseconds;

    queue_calls(timer);
    MUST(hipEventRecord(timer->start, timer->stream));
    queue_calls(timer);
    MUST(hipEventRecord(timer->stop, timer->stream));
    MUST(hipEventSynchronize(timer->stop));
    MUST(hipEventElapsedTime(&milliseconds, timer->start, timer->stop));
    return milliseconds / 1e3 / (double)timer->calls;
}

double time_work(work *queue, const void *context, size_t most_calls, bool graph)
{
    struct timer timer = {.queue = queue, .context = context, .calls = 1};
    double samples[SAMPLES];

    MUST(hipStreamCreate(&timer.stream));
    MUST(hipEventCreate(&timer.start));
    MUST(hipEventCreate(&timer.stop));

    double affordable = 1 + SAMPLE_SECONDS / take_sample(&timer);
    timer.calls = affordable < (double)most_calls ? (size_t)affordable : most_calls;
    if (graph)
        capture_calls(&timer);
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = take_sample(&timer);

    if (graph)
        MUST(hipGraphExecDestroy(timer.graph));
    MUST(hipEventDestroy(timer.stop));
    MUST(hipEventDestroy(timer.start));
    MUST(hipStreamDestroy(timer.stream));
    return median(samples, SAMPLES);
}
