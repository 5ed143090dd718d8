#include "config.h"

#include <argp.h>
#include <err.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "paths.h"
#include "tap.h"
#include "text.h"

const char *argp_program_version = PACKAGE_STRING;

/* A program of its own, so that this one holds no GPU code and can start on any GPU. */
static int bench_main(int argc, char **argv)
{
    (void)argc;
    char *program = helper_path("hip-samples-bench");
    execv(program, argv);
    err(STATUS_FAILED, "cannot run %s", program);
}

static const struct command {
    const char *name;
    int (*main)(int argc, char **argv);
} commands[] = {
    {"list", list_main}, {"run", run_main},     {"doctor", doctor_main},
    {"copy", copy_main}, {"bench", bench_main},
};

static int run_command(struct argp_state *state, const char *name)
{
    struct suggestion nearest = {.typed = name};
    for (size_t i = 0; i < LENGTH(commands); i++) {
        if (strcasecmp(name, commands[i].name) == 0) {
            char **arguments = state->argv + state->next - 1;
            arguments[0] = format("hip-samples %s", commands[i].name);
            return commands[i].main(state->argc - state->next + 1, arguments);
        }
        consider_suggesting(&nearest, commands[i].name);
    }
    argp_error(state, "there is no command '%s'; did you mean '%s'?", name, nearest.name);
    return STATUS_USAGE;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    switch (key) {
    case ARGP_KEY_ARG:
        *(int *)state->input = run_command(state, text);
        state->next = state->argc;
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_state_help(state, stderr, ARGP_HELP_SHORT_USAGE | ARGP_HELP_DOC);
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .parser = parse_option,
        .args_doc = "COMMAND [ARG...]",
        .doc = "Run HIP samples, check a GPU installation, or take a sample to work on.\v"
               "Commands:\n"
               "  list    name the samples, in the order of the course\n"
               "  run     run samples on every GPU, or with --sim on a simulated one\n"
               "  doctor  find out why HIP does not work here\n"
               "  copy    put a sample's source into a folder of your own\n"
               "  bench   time the library's transpose on your GPU\n\n"
               "Each command takes --help.\n\n"
               "Exit status: 0 passed, 1 failed, 2 wrong usage, 77 nothing could be checked.",
    };
    int status = STATUS_USAGE;
    fail_on_lost_output();
    argp_err_exit_status = STATUS_USAGE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &status);
    return status;
}
