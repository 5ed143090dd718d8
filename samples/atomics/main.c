#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "sample.h"
#include "summary.h"

hipError_t launch_summarize(struct summary *summary, int *positives, const int *input,
                            size_t count);

/* Atomics only update, so the summary must start as that of no numbers. */
static const struct summary empty = {.positives = 0, .lowest = INT_MAX, .highest = -INFINITY};

static struct summary summarize_on_host(int *positives, const int *input, size_t count)
{
    struct summary summary = empty;
    for (size_t i = 0; i < count; i++) {
        if (input[i] > 0)
            positives[summary.positives++] = input[i];
        if (input[i] < summary.lowest)
            summary.lowest = input[i];
        summary.highest = fmaxf(summary.highest, (float)input[i] / 8);
    }
    return summary;
}

static void check(const struct summary *summary, int *positives, const int *input, size_t count)
{
    int *expected_positives = host_buffer(count * sizeof(int));
    struct summary expected = summarize_on_host(expected_positives, input, count);

    expect_ints(&summary->positives, &expected.positives, 1, "counts the positives of %zu", count);
    expect_ints(&summary->lowest, &expected.lowest, 1, "finds the lowest of %zu", count);
    expect_floats(&summary->highest, &expected.highest, 1, "finds the highest of %zu", count);

    /* The threads drew their places in no fixed order. */
    sort_ints(positives, expected.positives);
    sort_ints(expected_positives, expected.positives);
    expect_ints(positives, expected_positives, count, "lists the positives of %zu", count);
    free(expected_positives);
}

static void summarize_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *host_input = seeded_ints(count, -1000000, 1000000);
    int *device_input = copy_to_device(host_input, bytes);
    int *device_positives = device_buffer(bytes);
    struct summary *device_summary = copy_to_device(&empty, sizeof(empty));

    HIP_CHECK(launch_summarize(device_summary, device_positives, device_input, count));

    struct summary *host_summary = copy_to_host(device_summary, sizeof(struct summary));
    int *host_positives = copy_to_host(device_positives, bytes);
    check(host_summary, host_positives, host_input, count);

    HIP_CHECK(hipFree(device_summary));
    HIP_CHECK(hipFree(device_positives));
    HIP_CHECK(hipFree(device_input));
    free(host_positives);
    free(host_summary);
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Lets all threads update the same few variables.",
                                  .count = 65536});
    for (size_t count; sample_next_count(&count);)
        summarize_on_gpu(count);
    return sample_finish();
}
