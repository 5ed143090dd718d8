/* The command line of hip-samples bench. */
#include "config.h"

#include <err.h>
#include <limits.h>
#include <strings.h>

#include "bench.h"
#include "number.h"
#include "text.h"

enum {
    OPTION_JSON = 256,
    OPTION_NO_GRAPH,
    OPTION_SEED
};

struct request {
    struct words shapes, suites;
    struct element_sizes sizes;
    unsigned seed;
    int device;
    bool time_calls;
    void (*print)(const struct report *report);
    struct report report;
};

const char *argp_program_version = PACKAGE_STRING;

static const struct argp_option options[] = {
    {"suite", 's', "LIST", 0,
     "Time these suites (default, if no shape is given: standard, arrays, calls)", 0},
    {"element-size", 'e', "LIST", 0, "Use elements of 1, 2, 4, 8 or 16 bytes (default: 1,2,4,8)",
     0},
    {"seed", OPTION_SEED, "N", 0, "Draw shapes from this seed (default: 1)", 0},
    {"no-graph", OPTION_NO_GRAPH, NULL, 0, "Time plain calls instead of replaying a graph", 0},
    {"json", OPTION_JSON, NULL, 0, "Print JSON instead of a table", 0},
    {"device", 'd', "N", 0, "Run on GPU N (default: 0)", 0},
    {0},
};

static const char help[] =
    "Time the library's transpose beside a copy and the cookbook's kernel, and check every result "
    "that is timed. A SHAPE is ROWSxCOLS or BATCHxROWSxCOLS, of up to 32 GiB.\v"
    "Suites:\n"
    "  standard  square, odd, thin and batched shapes\n"
    "  odd       batches with odd sides from 61 to 599, drawn from the seed\n"
    "  random    batches with sides from 2 to 16384, drawn from the seed\n"
    "  small     jobs of a few microseconds\n"
    "  layouts   strided and in-place transposes\n"
    "  arrays    hips_copy and hips_square, aligned and not\n"
    "  calls     the host's time in a call\n\n"
    "A simulated GPU is never timed: shapes given for it are only checked.\n\n"
    "Exit status: 0 all results right, 1 failed, 2 wrong usage, 77 cannot run here.";

static void add_list(struct words *words, const char *text, struct argp_state *state)
{
    struct words items = split_list(text);

    if (items.count == 0)
        argp_error(state, "'%s' is an empty list", text);
    for (size_t i = 0; i < items.count; i++)
        if (!has_word(words, items.items[i]))
            add_word(words, items.items[i]);
}

static void add_sizes(struct element_sizes *sizes, const char *text, struct argp_state *state)
{
    struct words items = {0};

    add_list(&items, text, state);
    for (size_t i = 0; i < items.count; i++) {
        size_t size = option_number(state, "--element-size", items.items[i], 1, 16), place = 0;

        if (size & (size - 1))
            argp_error(state, "an element has 1, 2, 4, 8 or 16 bytes, not %zu", size);
        while (place < sizes->count && sizes->items[place] != size)
            place++;
        if (place == sizes->count)
            sizes->items[sizes->count++] = size;
    }
}

static void refuse_if(const char *problem, struct argp_state *state)
{
    if (problem)
        argp_error(state, "%s", problem);
}

static void plan_trials(struct request *request, struct argp_state *state)
{
    struct results *plan = &request->report.results;

    if (request->sizes.count == 0)
        add_sizes(&request->sizes, "1,2,4,8", state);
    if (request->shapes.count == 0 && request->suites.count == 0)
        add_list(&request->suites, "standard,arrays,calls", state);

    for (size_t i = 0; i < request->shapes.count; i++)
        refuse_if(plan_shape(plan, request->shapes.items[i], &request->sizes), state);
    for (size_t i = 0; i < request->suites.count; i++) {
        const char *name = request->suites.items[i];

        if (strcasecmp(name, "calls") == 0)
            request->time_calls = true;
        else
            refuse_if(plan_suite(plan, name, &request->sizes, request->seed), state);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    switch (key) {
    case 's':
        add_list(&request->suites, text, state);
        return 0;
    case 'e':
        add_sizes(&request->sizes, text, state);
        return 0;
    case 'd':
        request->device = (int)option_number(state, "--device", text, 0, INT_MAX);
        return 0;
    case OPTION_SEED:
        request->seed = option_number(state, "--seed", text, 0, UINT_MAX);
        return 0;
    case OPTION_NO_GRAPH:
        request->report.graphs = false;
        return 0;
    case OPTION_JSON:
#ifdef HAVE_JANSSON
        request->print = print_report_json;
#else
        argp_error(state, "this build has no --json: install libjansson-dev, then build again");
#endif
        return 0;
    case ARGP_KEY_ARG:
        add_list(&request->shapes, text, state);
        return 0;
    case ARGP_KEY_END:
        plan_trials(request, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int exit_status(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].errors > 0)
            return STATUS_FAILED;
    return STATUS_PASSED;
}

int main(int argc, char **argv)
{
    static struct request request = {.seed = 1, .print = print_table, .report.graphs = true};
    struct report *report = &request.report;

    fail_on_lost_output();
    argp_err_exit_status = STATUS_USAGE;
    argp_parse(&(struct argp){.options = options, parse_option, "[SHAPE...]", help}, argc, argv, 0,
               NULL, &request);

    open_gpu(request.device, report);
    if (report->simulated && request.suites.count > 0)
        errx(STATUS_SKIPPED,
             "this GPU is simulated, and its times would say nothing of a real one's speed; "
             "give small shapes, such as 100x300, to check results only");

    measure_trials(report);
    for (size_t i = 0; request.time_calls && i < request.sizes.count; i++)
        report->call_costs[report->call_cost_count++] =
            measure_call_cost(request.sizes.items[i], request.seed);
    request.print(report);
    return exit_status(&report->results);
}
