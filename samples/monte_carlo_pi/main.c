#include <math.h>

#include "dart.h"
#include "sample.h"

hipError_t launch_throw_darts(int *hits, size_t darts, unsigned blocks);

/* The error of a fair estimate shrinks with the square root of the number of darts. */
static void check_estimate(int hits, double darts)
{
    const double pi = acos(-1);
    double estimate = 4.0 * hits / darts, standard_error = sqrt(pi * (4 - pi) / darts);
    expect(fabs(estimate - pi) < 5 * standard_error, "pi is about %.6f, give or take %.6f",
           estimate, standard_error);
}

static void estimate_on_gpu(size_t darts)
{
    int hits, *device_hits = device_buffer(sizeof(int));

    unsigned blocks = 8 * sample_device()->multiProcessorCount;
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch)) {
        HIP_CHECK(hipMemsetAsync(device_hits, 0, sizeof(int), NULL));
        HIP_CHECK(launch_throw_darts(device_hits, darts, blocks));
    }
    HIP_CHECK(hipMemcpy(&hits, device_hits, sizeof(int), hipMemcpyDeviceToHost));

    int expected = 0;
    for (size_t dart = 0; dart < darts; dart++)
        expected += dart_hits(dart);
    expect_ints(&hits, &expected, 1, "counts the hits of %zu darts", darts);
    if (darts > 0)
        check_estimate(hits, (double)darts);
    stopwatch_report(&watch, darts, "billion darts/s");

    HIP_CHECK(hipFree(device_hits));
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Estimates pi by throwing darts at a circle.",
                                  .count = 1 << 20});
    for (size_t darts; sample_next_count(&darts);)
        estimate_on_gpu(darts);
    return sample_finish();
}
