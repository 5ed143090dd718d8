/* Times work on the default stream with events, as the sample `events` explains. */
#include "sample.h"

enum {
    /* The first lap also loads the kernel. */
    MIN_LAPS = 2,
    MAX_LAPS = 20,
};

#define ENOUGH_SECONDS 0.05

static void end_lap(struct stopwatch *watch)
{
    float milliseconds;
    HIP_CHECK(hipEventRecord(watch->stop, NULL));
    HIP_CHECK(hipEventSynchronize(watch->stop));
    HIP_CHECK(hipEventElapsedTime(&milliseconds, watch->start, watch->stop));
    double seconds = milliseconds / 1e3;
    if (watch->laps == 1 || seconds < watch->best_seconds)
        watch->best_seconds = seconds;
}

static bool wants_lap(const struct stopwatch *watch)
{
    if (watch->laps < (sample_at_first_size() ? MIN_LAPS : 1))
        return true;
    return sample_at_first_size() && watch->laps < MAX_LAPS &&
           watch->laps * watch->best_seconds < ENOUGH_SECONDS;
}

bool stopwatch_lap(struct stopwatch *watch)
{
    if (watch->laps == 0) {
        HIP_CHECK(hipEventCreate(&watch->start));
        HIP_CHECK(hipEventCreate(&watch->stop));
    } else {
        end_lap(watch);
    }
    if (!wants_lap(watch)) {
        HIP_CHECK(hipEventDestroy(watch->stop));
        HIP_CHECK(hipEventDestroy(watch->start));
        return false;
    }
    watch->laps++;
    HIP_CHECK(hipEventRecord(watch->start, NULL));
    return true;
}

void stopwatch_report(const struct stopwatch *watch, size_t amount, const char *unit)
{
    if (sample_at_first_size() && watch->best_seconds > 0)
        tap_comment("%.4f ms, %.3f %s", watch->best_seconds * 1e3,
                    (double)amount / watch->best_seconds / 1e9, unit);
}
