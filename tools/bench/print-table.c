#include <stdio.h>

#include "bench.h"
#include "text.h"

static const char *shape_text(const struct trial *trial)
{
    if (trial->operation == COPY || trial->operation == SQUARE)
        return format("%zu, offset %zu", trial->cols, trial->src_offset);
    return format("%zux%zux%zu", trial->batch, trial->rows, trial->cols);
}

/* Bytes read and bytes written both count. */
static const char *speed_text(const struct trial *trial, double seconds)
{
    return seconds > 0 ? format("%.1f", 2 * (double)trial_bytes(trial) / seconds / 1e9) : "-";
}

static void print_result(const struct result *result)
{
    const struct trial *trial = &result->trial;

    printf("%-9s  %-20s  %5zu", operation_name(trial->operation), shape_text(trial),
           trial->element_size);
    if (result->errors > 0)
        printf("  WRONG in %zu elements\n", result->errors);
    else if (result->seconds <= 0)
        puts("  right, not timed");
    else
        printf("  %9.2f  %7s  %7s  %7.2f  %8s\n", result->seconds * 1e6,
               speed_text(trial, result->seconds), speed_text(trial, result->copy_seconds),
               fraction_of_copy(result), speed_text(trial, result->cookbook_seconds));
}

static void print_results(const struct report *report)
{
    printf("\n%-9s  %-20s  %5s", "Operation", "Shape", "Bytes");
    if (report->simulated)
        puts("  Result");
    else
        printf("  %9s  %7s  %7s  %7s  %8s\n%-38s  %9s  %7s  %7s  %7s  %8s\n", "Time", "Library",
               "Copy", "Of copy", "Cookbook", "", "us", "GB/s", "GB/s", "", "GB/s");
    for (size_t i = 0; i < report->results.count; i++)
        print_result(&report->results.items[i]);
}

static void print_summaries(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        if (!starts_suite(results, i))
            continue;

        struct summary summary = summarize(results, i);
        if (summary.count > 0)
            printf("%s%s: %.3f of copy speed by geometric mean over %zu cases, %.3f at worst\n",
                   i == 0 ? "\n" : "", summary.suite, summary.mean, summary.count, summary.worst);
    }
}

static void print_call_costs(const struct report *report)
{
    for (size_t i = 0; i < report->call_cost_count; i++) {
        const struct call_cost *cost = &report->call_costs[i];

        printf("%sA call on %zu-byte elements takes the host %.2f us, an empty launch %.2f us\n",
               i == 0 ? "\n" : "", cost->element_size, cost->seconds * 1e6,
               cost->empty_seconds * 1e6);
    }
}

void print_table(const struct report *report)
{
    printf("%s, %s\n", report->device.name, report->target);
    if (report->simulated)
        puts("A simulator's times say nothing of a GPU's speed, so results are only checked.");
    else
        puts(report->graphs ? "Calls are replayed from a graph." : "Calls are made one by one.");
    if (report->results.count > 0)
        print_results(report);
    print_summaries(&report->results);
    print_call_costs(report);
}
