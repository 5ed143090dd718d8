/* hip-samples doctor: why does HIP not work here? */
#include "config.h"

#include <limits.h>
#include <unistd.h>

#include "commands.h"
#include "examination.h"
#include "number.h"

#define DEFAULT_PROBE_SECONDS 30

struct request {
    const char *root;
    int seconds;
    void (*print)(const struct examination *);
};

enum {
    OPTION_JSON = UCHAR_MAX + 1,
    OPTION_ROOT
};

static const struct argp_option options[] = {
    {"json", OPTION_JSON, NULL, 0, "Print JSON, for monitoring and bug reports", 0},
    {"timeout", 't', "SECONDS", 0, "Count a step as hung after this long (default: 30)", 0},
    {"root", OPTION_ROOT, "DIR", 0, "Read DIR/dev and DIR/sys in place of /dev and /sys", 0},
    {0},
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case OPTION_JSON:
#ifdef HAVE_JANSSON
        request->print = print_json;
#else
        argp_error(state, "this build has no --json: install libjansson-dev, then build again");
#endif
        return 0;
    case 't':
        request->seconds = (int)option_number(state, "--timeout", text, 1, MAX_TIME_LIMIT);
        return 0;
    case OPTION_ROOT:
        if (access(format("%s/.", text), X_OK) != 0)
            argp_failure(state, STATUS_USAGE, errno, "cannot use '%s' as --root", text);
        request->root = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int doctor_main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Find out why HIP does not work here, and what cures it.\v"
               "Looks at the driver, the runtime and each GPU, then runs small checked kernels. "
               "Changes nothing and needs no root.\n\n"
               "Exit status: 0 kernels ran right and no problem was found, 1 a problem, "
               "2 wrong usage, 77 no kernel could be run.",
    };
    struct request request = {"", DEFAULT_PROBE_SECONDS, print_text};
    argp_parse(&parser, argc, argv, 0, NULL, &request);

    const struct examination *examination = examine(request.root, request.seconds);
    request.print(examination);
    return examination->status;
}
