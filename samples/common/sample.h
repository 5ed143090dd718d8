/*
 * What every sample needs around the idea that it teaches: options, a GPU, buffers, checks and a
 * verdict. Results go to standard output as TAP. On any error, these functions end the sample.
 */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#include "tap.h"

/* Starting: options.c, select_device.c, code_check.c */

struct shape {
    size_t rows, cols;
};

struct sample {
    const char *purpose; /* for --help */
    struct shape shape;  /* the default of --size, if the sample works on a matrix */
    size_t count;        /* the default of --size, if it works on a vector */
    size_t max_elements; /* the limit of --size, if lower than SAMPLE_MAX_ELEMENTS */
    const char *output;  /* the help of --output, if the sample can write a file */
};

#define SAMPLE_MAX_ELEMENTS ((size_t)1 << 28)
/* NVIDIA's grids are at most 65535 blocks high, and no block here is under 4 rows high. */
#define SAMPLE_MAX_SIDE ((size_t)250000)

/* Reads the options and selects the GPU. */
void sample_start(int argc, char **argv, const struct sample *sample);

/*
 * Each call gives the next size to try, or false when done. That is the user's --size, or else
 * the default followed by sizes that expose indexing errors: prime, thin and empty ones.
 */
bool sample_next_shape(struct shape *shape);
bool sample_next_count(size_t *count);
/* Whether the size in hand is the user's or the default, and not an awkward one. */
bool sample_at_first_size(void);

/* sample_start calls this. It makes that GPU the current one and prints its name. */
void select_device(int index);
/* select_device calls this. It skips the sample if its kernels were not built for that GPU. */
void require_code_for_device(void);
const hipDeviceProp_t *sample_device(void);

/* Writes `text` to the file that --output names, if any. It never replaces a file. */
void sample_write_output(const char *text);

/* Buffers: buffers.c. New ones are poisoned, so that output which nothing wrote is noticed. */

#define POISON_BYTE 0xfb

void *host_buffer(size_t bytes);
void *device_buffer(size_t bytes);
/* Host memory that the GPU can copy by itself. Release it with hipHostFree. */
void *pinned_buffer(size_t bytes);
/* These two return a new buffer that holds a copy. */
void *copy_to_device(const void *host, size_t bytes);
void *copy_to_host(const void *device, size_t bytes);

/* Inputs, in new host buffers: inputs.c */

/* These count up from -1000, and start over before a square could overflow. */
int *numbered_ints(size_t count);
/* Whole numbers from `low` to `high`. Each call gives others, but every run gives the same. */
int *seeded_ints(size_t count, int low, int high);
/* The same as floats. Sums of small whole numbers are exact, whatever their order. */
float *seeded_floats(size_t count, int low, int high);

/* Checks: verdict.c, compare.c. Each prints one TAP result, described in printf style. */

#define HIP_CHECK(call) check_hip_call(call, #call, __FILE__, __LINE__)
void check_hip_call(hipError_t error, const char *call, const char *file, int line);

void expect(bool holds, const char *format, ...) PRINTF_LIKE(2);
void expect_no_errors(size_t errors, const char *format, ...) PRINTF_LIKE(2);
void expect_ints(const int *actual, const int *expected, size_t count, const char *format, ...)
    PRINTF_LIKE(4);
/* The same, for a result that is still in device memory. */
void expect_device_ints(const int *actual, const int *expected, size_t count, const char *format,
                        ...) PRINTF_LIKE(4);
/* Compares bits, so a NaN cannot slip through. */
void expect_floats(const float *actual, const float *expected, size_t count, const char *format,
                   ...) PRINTF_LIKE(4);
void expect_device_floats(const float *actual, const float *expected, size_t count,
                          const char *format, ...) PRINTF_LIKE(4);
/* For a result whose order is free, or a reference that needs one. */
void sort_ints(int *numbers, size_t count);

/* Matrices for the transposing samples: matrix.c */

size_t matrix_bytes(struct shape shape);
/* Returns a host matrix that counts up from `first`, so that every position differs. */
float *numbered_matrix(struct shape shape, size_t first);
/* These take host matrices; `shape` is that of `input`. */
float *transpose_on_host(const float *input, struct shape shape);
void expect_transposed(const float *output, const float *input, struct shape shape);

/* The host side of a transposing sample that teaches nothing new about the host side. */
typedef hipError_t transpose_launcher(float *output, const float *input, size_t rows, size_t cols);
void check_transpose(transpose_launcher *launch, struct shape shape);

/*
 * Timing: stopwatch.c. This repeats the work a few times and keeps the best time. At awkward sizes
 * it does the work once, and the report prints nothing.
 *
 *     struct stopwatch watch = {0};
 *     while (stopwatch_lap(&watch))
 *         HIP_CHECK(launch_work(...));
 */

struct stopwatch {
    hipEvent_t start, stop;
    int laps;
    double best_seconds;
};

bool stopwatch_lap(struct stopwatch *watch);
/* Prints the time, and the billions of `amount` per second under the name `unit`, such as GB/s. */
void stopwatch_report(const struct stopwatch *watch, size_t amount, const char *unit);

/* Exposing a missing wait: delay.c */

/* Holds the stream up for 50 ms, so that whatever fails to wait for it is sure to be too early. */
void delay_stream(hipStream_t stream);

/* Checking what a kernel prints: capture.c */

void start_capturing_output(void);
/* Returns all that went to standard output since then. The caller frees it. */
char *stop_capturing_output(void);

/* Ending: verdict.c */

/* Prints the verdict and returns the exit status. */
int sample_finish(void);
/* For a sample that cannot run here. It must come before the first check. */
_Noreturn void sample_skip(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void sample_fail(const char *format, ...) PRINTF_LIKE(1);

#endif
