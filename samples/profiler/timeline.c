#include "timeline.h"

#include <math.h>
#include <stdio.h>

#include "sample.h"

static hipEvent_t mark(hipStream_t stream)
{
    hipEvent_t event;
    HIP_CHECK(hipEventCreate(&event));
    HIP_CHECK(hipEventRecord(event, stream));
    return event;
}

void timeline_start(struct timeline *timeline)
{
    *timeline = (struct timeline){.origin = mark(NULL)};
    /* Waiting makes sure that every span comes after the origin, whatever its stream. */
    HIP_CHECK(hipEventSynchronize(timeline->origin));
}

void timeline_begin(struct timeline *timeline, const char *name, int track, hipStream_t stream)
{
    if (timeline->span_count == MAX_SPANS)
        sample_fail("a timeline holds only %d spans", MAX_SPANS);
    timeline->spans[timeline->span_count] =
        (struct span){.name = name, .track = track, .stream = stream, .start = mark(stream)};
}

void timeline_end(struct timeline *timeline)
{
    struct span *span = &timeline->spans[timeline->span_count++];
    span->end = mark(span->stream);
}

/* An event has no time that can be read, only a distance from another event. */
static double collect_microseconds(hipEvent_t origin, hipEvent_t event)
{
    float milliseconds;
    HIP_CHECK(hipEventSynchronize(event));
    HIP_CHECK(hipEventElapsedTime(&milliseconds, origin, event));
    HIP_CHECK(hipEventDestroy(event));
    /* In whole nanoseconds, so that bars which touch do not overlap once they are printed. */
    return round(1e6 * milliseconds) / 1e3;
}

/* The Trace Event Format: phase X is a bar that starts at ts and lasts dur microseconds. */
static void print_span(FILE *trace, hipEvent_t origin, const struct span *span)
{
    double start = collect_microseconds(origin, span->start);
    double end = collect_microseconds(origin, span->end);
    fprintf(trace, "{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}",
            span->name, span->track, start, end - start);
}

char *timeline_finish(struct timeline *timeline)
{
    char *text;
    size_t length;
    FILE *trace = open_memstream(&text, &length);
    if (!trace)
        sample_fail("no host memory for the trace");

    fputs("{\"traceEvents\":[", trace);
    for (int i = 0; i < timeline->span_count; i++) {
        fputs(i == 0 ? "\n" : ",\n", trace);
        print_span(trace, timeline->origin, &timeline->spans[i]);
    }
    fputs("\n]}\n", trace);

    if (fclose(trace) != 0)
        sample_fail("no host memory for the trace");
    HIP_CHECK(hipEventDestroy(timeline->origin));
    return text;
}
