#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ERASE_LINE "\033[K"

static const struct {
    const char *word, *colour;
} styles[RESULTS] = {
    [PASSED] = {"PASS", "\033[32m"},
    [FAILED] = {"FAIL", "\033[31m"},
    [SKIPPED] = {"SKIP", "\033[33m"},
};

/* Returns the terminal control sequence, or nothing where it would show as text. */
static const char *control(const char *sequence)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 ? sequence : "";
}

static const char *colour(const char *sequence)
{
    const char *unwanted = getenv("NO_COLOR");
    return unwanted && *unwanted ? "" : control(sequence);
}

static size_t finished(const struct report *report)
{
    return report->counts[PASSED] + report->counts[FAILED] + report->counts[SKIPPED];
}

void report_progress(const struct report *report, const char *title)
{
    if (report->tap || !*control(ERASE_LINE))
        return;
    printf("[%zu/%zu] %s\r", finished(report) + 1, report->total, title);
    fflush(stdout);
}

static void print_tap(const char *title, struct verdict verdict, const char *output)
{
    if (verdict.result == SKIPPED) {
        tap_skip(title, verdict.reason);
        return;
    }
    tap_result(verdict.result == PASSED, title);
    if (verdict.result == FAILED)
        tap_quote(verdict.reason);
    tap_quote(output);
}

static void print_for_terminal(const char *title, struct verdict verdict, const char *output)
{
    printf("%s%s%s%s  %s\n", control(ERASE_LINE), colour(styles[verdict.result].colour),
           styles[verdict.result].word, colour("\033[m"), title);
    if (*verdict.reason)
        printf("      %s\n", verdict.reason);
    while (*output) {
        size_t length = strcspn(output, "\n");
        printf("      | %.*s\n", (int)length, output);
        output += length + (output[length] == '\n');
    }
}

void report_result(struct report *report, const char *title, struct verdict verdict,
                   const char *output)
{
    report->counts[verdict.result]++;
    if (report->tap)
        print_tap(title, verdict, output);
    else
        print_for_terminal(title, verdict,
                           report->verbose || verdict.result == FAILED ? output : "");
}

int report_summary(const struct report *report)
{
    const size_t *counts = report->counts;
    if (report->tap)
        tap_plan();
    const char *prefix = report->tap ? "# " : "\n";
    printf("%s%zu passed, %zu failed, %zu skipped\n", prefix, counts[PASSED], counts[FAILED],
           counts[SKIPPED]);
    if (report->any_simulated)
        printf("%sThe GPU was simulated: this says nothing about your hardware or its driver.\n",
               report->tap ? prefix : "");

    if (counts[FAILED] > 0)
        return STATUS_FAILED;
    return counts[PASSED] > 0 ? STATUS_PASSED : STATUS_SKIPPED;
}

int report_nothing_to_run(const struct report *report, const char *reason)
{
    if (report->tap)
        tap_skip_all(reason);
    else
        printf("Nothing was run: %s.\n", reason);
    return STATUS_SKIPPED;
}
