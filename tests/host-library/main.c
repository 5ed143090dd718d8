/* The host library on a GPU. The default effort suits a simulated one. */
#include <limits.h>
#include <stdlib.h>

#include "gpu-tests.h"
#include "number.h"

struct settings {
    struct effort effort;
    size_t device, seed;
    bool huge;
};

static const struct argp_option options[] = {
    {"cases", 'c', "N", 0, "Try N cases of each kind (default: 12)", 0},
    {"elements", 'e', "N", 0, "Make them up to N elements (default: 200000)", 0},
    {"seed", 's', "N", 0, "Draw them from this seed (default: 1)", 0},
    {"huge", 'H', NULL, 0, "Also try jobs of over 2^32 elements; needs 9 GB on the GPU", 0},
    {"device", 'd', "N", 0, "Run on GPU N (default: 0)", 0},
    {0},
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct settings *settings = state->input;

    switch (key) {
    case 'c':
        settings->effort.cases = option_number(state, "--cases", text, 1, INT_MAX);
        return 0;
    case 'e':
        settings->effort.elements =
            option_number(state, "--elements", text, 16, SAMPLE_MAX_ELEMENTS);
        return 0;
    case 's':
        settings->seed = option_number(state, "--seed", text, 0, UINT_MAX);
        return 0;
    case 'H':
        settings->huge = true;
        return 0;
    case 'd':
        settings->device = option_number(state, "--device", text, 0, INT_MAX);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv)
{
    struct settings settings = {.effort = {12, 200000}, .seed = 1};
    const struct argp parser = {options, parse_option, .doc = "Tests the host library on a GPU."};

    fail_on_lost_output();
    argp_err_exit_status = STATUS_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &settings);
    select_device((int)settings.device);

    srand48((long)settings.seed);
    test_arrays(settings.effort);
    test_transposes(settings.effort);
    test_threads();
    test_graph_capture();
    test_earlier_error();
    if (settings.huge)
        test_huge_jobs();
    return sample_finish();
}
