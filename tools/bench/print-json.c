#include "config.h"

#include <jansson.h>
#include <stdio.h>

#include "bench.h"

static json_t *positive_or_null(double number)
{
    return number > 0 ? json_real(number) : json_null();
}

static json_t *result_object(const struct result *result)
{
    const struct trial *trial = &result->trial;

    return json_pack("{ss ss sI sI sI sI sI sI so so so so}", "suite", trial->suite, "operation",
                     operation_name(trial->operation), "batch", (json_int_t)trial->batch, "rows",
                     (json_int_t)trial->rows, "cols", (json_int_t)trial->cols, "element_size",
                     (json_int_t)trial->element_size, "source_offset",
                     (json_int_t)trial->src_offset, "wrong_elements", (json_int_t)result->errors,
                     "seconds", positive_or_null(result->seconds), "copy_seconds",
                     positive_or_null(result->copy_seconds), "cookbook_seconds",
                     positive_or_null(result->cookbook_seconds), "fraction_of_copy",
                     result->seconds > 0 ? json_real(fraction_of_copy(result)) : json_null());
}

static json_t *summary_array(const struct results *results)
{
    json_t *array = json_array();

    for (size_t i = 0; i < results->count; i++) {
        if (!starts_suite(results, i))
            continue;

        struct summary summary = summarize(results, i);
        if (summary.count > 0)
            json_array_append_new(array, json_pack("{ss sI sf sf}", "suite", summary.suite, "cases",
                                                   (json_int_t)summary.count, "geometric_mean",
                                                   summary.mean, "worst", summary.worst));
    }
    return array;
}

static json_t *call_cost_object(const struct call_cost *cost)
{
    return json_pack("{sI sf sf}", "element_size", (json_int_t)cost->element_size, "seconds",
                     cost->seconds, "empty_launch_seconds", cost->empty_seconds);
}

void print_report_json(const struct report *report)
{
    json_t *results = json_array(), *calls = json_array();

    for (size_t i = 0; i < report->results.count; i++)
        json_array_append_new(results, result_object(&report->results.items[i]));
    for (size_t i = 0; i < report->call_cost_count; i++)
        json_array_append_new(calls, call_cost_object(&report->call_costs[i]));

    /* A name that is not UTF-8 becomes null. */
    json_t *all = json_pack("{ss so? so? sb sb so so so}", "version", PACKAGE_VERSION, "device",
                            json_string(report->device.name), "target", json_string(report->target),
                            "simulated", report->simulated, "graphs", report->graphs, "results",
                            results, "summaries", summary_array(&report->results), "calls", calls);
    json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(all);
}
