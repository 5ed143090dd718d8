/* The figures that both forms of the report give. */
#include <math.h>

#include "bench.h"

const char *operation_name(enum operation operation)
{
    static const char *const names[] = {"transpose", "strided", "in-place", "copy", "square"};

    return names[operation];
}

size_t trial_bytes(const struct trial *trial)
{
    return trial->batch * trial->rows * trial->cols * trial->element_size;
}

double fraction_of_copy(const struct result *result)
{
    return fmin(1, result->copy_seconds / result->seconds);
}

struct summary summarize(const struct results *results, size_t first)
{
    struct summary summary = {.suite = results->items[first].trial.suite, .worst = 1};
    double logarithms = 0;

    for (size_t i = first; i < results->count; i++) {
        const struct result *result = &results->items[i];

        if (result->trial.suite != summary.suite || result->seconds <= 0)
            continue;
        summary.count++;
        summary.worst = fmin(summary.worst, fraction_of_copy(result));
        logarithms += log(fraction_of_copy(result));
    }
    summary.mean = summary.count > 0 ? exp(logarithms / (double)summary.count) : 0;
    return summary;
}

bool starts_suite(const struct results *results, size_t index)
{
    return index == 0 || results->items[index].trial.suite != results->items[index - 1].trial.suite;
}
