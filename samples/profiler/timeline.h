/* Records when the GPU starts and ends pieces of work, and turns that into a trace. */
#ifndef TIMELINE_H
#define TIMELINE_H

#include <hip/hip_runtime_api.h>

#define MAX_SPANS 64

struct span {
    const char *name; /* goes into JSON as it is */
    int track;
    hipStream_t stream;
    hipEvent_t start, end;
};

struct timeline {
    hipEvent_t origin;
    struct span spans[MAX_SPANS];
    int span_count;
};

void timeline_start(struct timeline *timeline);

/* What is queued on the stream between these two calls becomes a bar on that track. */
void timeline_begin(struct timeline *timeline, const char *name, int track, hipStream_t stream);
void timeline_end(struct timeline *timeline);

/* Waits for all the spans, and returns the trace as text for the caller to free. */
char *timeline_finish(struct timeline *timeline);

#endif
