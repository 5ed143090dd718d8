/* Runs each algorithm sample from bin/, and times a peer on the same job with the same stopwatch.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "peers.h"
#include "sample.h"

#define BUFFER_WORDS ((size_t)1 << 27)

static hipError_t copy_vector(struct job job)
{
    return hipMemcpyAsync(job.output, job.ints, job.size * sizeof(int), hipMemcpyDeviceToDevice,
                          NULL);
}

static hipError_t copy_matrix(struct job job)
{
    job.size *= job.size;
    return copy_vector(job);
}

/* The memory traffic of Floyd-Warshall without tiles. */
static hipError_t copy_matrix_per_vertex(struct job job)
{
    hipError_t error = hipSuccess;
    for (size_t vertex = 0; vertex < job.size && error == hipSuccess; vertex++)
        error = copy_matrix(job);
    return error;
}

static const struct contest {
    const char *sample, *peer_name;
    peer_function *peer;
    size_t sizes[2];
} contests[] = {
    {"reduction", "CUB", cub_sum, {1000003, 100000007}},
    {"monte_carlo_pi", "CUB", cub_darts, {1000003, 100000007}},
    {"prefix_sum", "CUB", cub_scan, {1000003, 100000007}},
    {"histogram", "CUB", cub_histogram, {1000003, 200000033}},
    {"moving_average", "copy", copy_vector, {1000003, 50000017}},
    {"convolution", "copy", copy_matrix, {1009, 7001}},
    {"matrix_multiplication", "cuBLAS", cublas_multiply, {1009, 4096}},
    {"bitonic_sort", "CUB radix sort", cub_sort, {10007, 10000019}},
    {"floyd_warshall", "a copy per vertex", copy_matrix_per_vertex, {257, 1531}},
};

static double sample_milliseconds(const char *sample, size_t size)
{
    char line[TAP_TEXT_SIZE];
    snprintf(line, sizeof(line), "bin/%s --size %zu", sample, size);
    FILE *output = popen(line, "r");
    double milliseconds = 0;
    while (output && fgets(line, sizeof(line), output))
        sscanf(line, "# %lf ms", &milliseconds);
    if (!output || pclose(output) != 0 || milliseconds <= 0)
        sample_fail("bin/%s --size %zu did not pass with a time", sample, size);
    return milliseconds;
}

static void compare(const struct contest *contest, struct job job)
{
    double ours = sample_milliseconds(contest->sample, job.size);
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(contest->peer(job));
    double theirs = watch.best_seconds * 1e3;
    expect(theirs > 0, "%-21s %9zu %8.4f ms, %-17s %8.4f ms: %.2f of its speed", contest->sample,
           job.size, ours, contest->peer_name, theirs, theirs / ours);
}

static void *move_to_device(void *host)
{
    void *device = copy_to_device(host, BUFFER_WORDS * sizeof(int));
    free(host);
    return device;
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Times the algorithms beside peers."});
    struct job job = {
        .ints = move_to_device(seeded_ints(BUFFER_WORDS, INT_MIN, INT_MAX)),
        .floats = move_to_device(seeded_floats(BUFFER_WORDS, -9, 9)),
        .output = device_buffer(BUFFER_WORDS * sizeof(int)),
        .scratch = device_buffer(BUFFER_WORDS * sizeof(int)),
        .scratch_bytes = BUFFER_WORDS * sizeof(int),
    };
    for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
        for (int large = 0; large <= 1; large++) {
            job.size = contests[i].sizes[large];
            compare(&contests[i], job);
        }
    }
    return sample_finish();
}
