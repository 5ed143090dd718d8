/* hip-samples bench: times the host library beside a copy, and checks what it times. */
#ifndef BENCH_H
#define BENCH_H

#include <hip-samples/hip-samples.h>
#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#include "device.h"

enum operation {
    TRANSPOSE,
    STRIDED, /* with GAP_ELEMENTS after each row, on both sides */
    IN_PLACE,
    COPY,
    SQUARE
};

enum {
    GAP_ELEMENTS = 32,
    ELEMENT_SIZES = 5
};

/* For copy and square, `cols` is the length of the array. */
struct trial {
    const char *suite;
    enum operation operation;
    size_t batch, rows, cols, element_size;
    size_t src_offset; /* in elements, from an aligned address */
};

/* Times are for one call, and 0 where none was taken. */
struct result {
    struct trial trial;
    size_t errors;
    double seconds, copy_seconds, cookbook_seconds;
};

struct results {
    struct result *items;
    size_t count;
};

/* The host time of a call with a new shape, and of launching an empty kernel. */
struct call_cost {
    size_t element_size;
    double seconds, empty_seconds;
};

struct report {
    hipDeviceProp_t device;
    char target[TARGET_SIZE];
    bool simulated, graphs;
    struct results results;
    struct call_cost call_costs[ELEMENT_SIZES];
    size_t call_cost_count;
};

/* suites.c. A trial is planned by adding a result that has no figures yet. */

struct element_sizes {
    size_t items[ELEMENT_SIZES], count;
};

/* Each returns NULL, or what is wrong with the text. */
const char *plan_shape(struct results *plan, const char *text, const struct element_sizes *sizes);
const char *plan_suite(struct results *plan, const char *name, const struct element_sizes *sizes,
                       unsigned seed);
/* Sides from 2 to 16384, batched to about `elements`. Draws on erand48. */
struct trial random_trial(unsigned short random[3], size_t elements);

/* gpu.c */

#define MUST(call) require_hip(call, #call)
/* These end the program on an error. */
void require_hip(hipError_t error, const char *call);
void require_library(hips_status status);
void open_gpu(int index, struct report *report);

/* timing.c */

/* Queues the work once. Consecutive calls should use different memory, to keep out of the cache. */
typedef void work(const void *context, size_t call, hipStream_t stream);
/* The median time of one call, among up to `most_calls` in a row. */
double time_work(work *queue, const void *context, size_t most_calls, bool graph);
double median(double *values, size_t count);

/* measure.c */

void measure_trials(struct report *report);

/* calls.c */

struct call_cost measure_call_cost(size_t element_size, unsigned seed);

/* summary.c */

struct summary {
    const char *suite;
    size_t count;
    double mean, worst; /* fractions of copy speed; the mean is geometric */
};

const char *operation_name(enum operation operation);
size_t trial_bytes(const struct trial *trial);
/* At most 1. */
double fraction_of_copy(const struct result *result);
bool starts_suite(const struct results *results, size_t index);
/* Of the timed results from `first` on that share its suite. */
struct summary summarize(const struct results *results, size_t first);

/* print-table.c, print-json.c */

void print_table(const struct report *report);
void print_report_json(const struct report *report);

#endif
