#include <time.h>

#include "sample.h"

hipError_t launch_tick(int *ticks);

/* The host's clock, since it is the host's waiting that we want to know. */
static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void report(const char *what, double elapsed, int launches)
{
    if (sample_at_first_size() && launches > 0)
        tap_comment("%9.2f us per launch: %s", elapsed / launches, what);
}

static void launch_one_by_one(int *device_ticks, int launches)
{
    double start = microseconds();
    for (int i = 0; i < launches; i++) {
        HIP_CHECK(launch_tick(device_ticks));
        HIP_CHECK(hipDeviceSynchronize());
    }
    report("waiting for each", microseconds() - start, launches);
}

static void launch_in_a_batch(int *device_ticks, int launches)
{
    double start = microseconds();
    for (int i = 0; i < launches; i++)
        HIP_CHECK(launch_tick(device_ticks));
    double queued = microseconds();
    HIP_CHECK(hipDeviceSynchronize());
    double finished = microseconds();

    report("waiting once, at the end", finished - start, launches);
    report("of that, queueing", queued - start, launches);
}

static void measure(int launches)
{
    int *device_ticks = copy_to_device(&(int){0}, sizeof(int));

    /* The first launch of a kernel also loads it, which takes far longer. */
    HIP_CHECK(launch_tick(device_ticks));
    HIP_CHECK(hipDeviceSynchronize());

    launch_one_by_one(device_ticks, launches);
    launch_in_a_batch(device_ticks, launches);

    expect_device_ints(device_ticks, &(int){1 + 2 * launches}, 1, "runs %d launches both ways",
                       launches);
    HIP_CHECK(hipFree(device_ticks));
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Measures the cost of a launch; --size says how many.",
                                  .count = 200,
                                  .max_elements = 10000});
    for (size_t count; sample_next_count(&count);)
        measure((int)count);
    return sample_finish();
}
