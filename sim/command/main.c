/* The hip-sim command: its options. */
#include "config.h"

#include <argp.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/command.h"
#include "common/clock.h"
#include "common/target.h"

enum {
    OPTION_GPU = 256,
    OPTION_COUNT,
    OPTION_CHECK,
    OPTION_KEEP_GOING,
    OPTION_SUPPRESS,
    OPTION_REPORT,
    OPTION_SEED,
    OPTION_TIMEOUT,
    OPTION_STATS,
    OPTION_LIST_GPUS,
};

const char *argp_program_version = "hip-sim (" PACKAGE_NAME ") " PACKAGE_VERSION;

static const char description[] =
    "Run a HIP program on a simulated AMD GPU.\n\n"
    "The program and the ROCm runtime are not changed: hip-sim stands in for the kernel driver "
    "and the hardware. A simulated pass says nothing about any real GPU."
    "\vThe exit status is the program's own, or 1 if --check found a bug, 2 after wrong usage, "
    "124 if the time ran out, 125 if the program needs something that is not simulated, "
    "126 if it cannot be started, and 127 if it is not found.";

static const struct argp_option option_table[] = {
    {"gpu", OPTION_GPU, "TARGET", 0,
     "simulate this target, such as gfx1030 or gfx90a:xnack-, or one GPU for each of a list "
     "(default: a target that the program contains, else gfx90a)",
     0},
    {"count", OPTION_COUNT, "N", 0, "simulate N GPUs of each target (default: 1)", 0},
    {"check", OPTION_CHECK, "LIST", OPTION_ARG_OPTIONAL,
     "stop at the first bug. LIST picks from bounds, races, undefined, host-access, api, barriers, "
     "waits, atomics, leaks, all and default (all but leaks); no-NAME drops one",
     0},
    {"keep-going", OPTION_KEEP_GOING, NULL, 0,
     "report each distinct bug once, count its repeats, and let the program finish; a fault or a missing instruction ends only its launch",
     0},
    {"suppress", OPTION_SUPPRESS, "FILE", 0,
     "silence the findings that FILE lists, one a line: CHECK, CHECK kernel=PATTERN or CHECK "
     "library=PATTERN",
     0},
    {"report", OPTION_REPORT, "FILE", 0, "write the findings of all processes to FILE, as SARIF",
     0},
    {"seed", OPTION_SEED, "N", 0,
     "run blocks and waves in another order, the same for each N, on one core", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "end the program after this long, and report where the waves stand", 0},
    {"stats", OPTION_STATS, NULL, 0,
     "print each kernel's instruction count, use of cache lines and bank conflicts", 0},
    {"list-gpus", OPTION_LIST_GPUS, NULL, 0, "print the targets whose code can run, and exit", 0},
    {0},
};

static void parse_gpus(const char *text, struct options *options, struct argp_state *state)
{
    struct target targets[MAX_GPUS];
    options->targets = target_parse_list(text, targets, MAX_GPUS);
    if (options->targets <= 0 || strlen(text) >= sizeof options->settings.gpus)
        argp_error(state, "--gpu takes up to %d targets such as gfx90a or gfx1030, not '%s'",
                   MAX_GPUS, text);
    snprintf(options->settings.gpus, sizeof options->settings.gpus, "%s", text);
}

static void parse_count(const char *text, struct options *options, struct argp_state *state)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MAX_GPUS)
        argp_error(state, "--count takes a number from 1 to %d, not '%s'", MAX_GPUS, text);
    options->settings.count = (unsigned)count;
}

static void parse_checks(const char *text, struct settings *wanted, struct argp_state *state)
{
    static const char separators[] = ", \t\r\n";
    unsigned checks = wanted->check ? wanted->checks : 0;
    bool has_start = wanted->check;
    char *list = strdupa(text), *position;
    for (char *item = strtok_r(list, separators, &position); item;
         item = strtok_r(NULL, separators, &position)) {
        bool drops = strncasecmp(item, "no-", strlen("no-")) == 0;
        unsigned named = checks_named(drops ? item + strlen("no-") : item);
        if (!named)
            argp_error(state, "--check has no check called '%s'", item);
        checks = drops ? (has_start ? checks : DEFAULT_CHECKS) & ~named : checks | named;
        has_start = true;
    }
    if (!checks)
        argp_error(state, "--check=%s leaves nothing to check", text);
    wanted->check = true;
    wanted->checks = checks;
}

static void parse_seed(const char *text, struct settings *wanted, struct argp_state *state)
{
    char *end;
    long long seed = strtoll(text, &end, 10);
    if (*end || end == text || seed < 0 || seed > UINT32_MAX)
        argp_error(state, "--seed takes a number from 0 to %u, not '%s'", UINT32_MAX, text);
    wanted->has_seed = true;
    wanted->seed = (uint32_t)seed;
}

static void parse_timeout(const char *text, struct options *options, struct argp_state *state)
{
    char *end;
    options->timeout = strtod(text, &end);
    if ((*end && strcmp(end, "s") != 0) || !(options->timeout > 0 && options->timeout <= 1e9))
        argp_error(state, "--timeout takes a positive number of seconds, not '%s'", text);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    switch (key) {
    case OPTION_GPU:
        parse_gpus(text, options, state);
        return 0;
    case OPTION_COUNT:
        parse_count(text, options, state);
        return 0;
    case OPTION_TIMEOUT:
        parse_timeout(text, options, state);
        return 0;
    case OPTION_CHECK:
        parse_checks(text ? text : "default", &options->settings, state);
        return 0;
    case OPTION_KEEP_GOING:
        options->settings.keep_going = true;
        return 0;
    case OPTION_SUPPRESS:
        read_suppressions(options, text);
        return 0;
    case OPTION_REPORT:
        options->report_path = text;
        options->settings.wants_fields = true;
        return 0;
    case OPTION_SEED:
        parse_seed(text, &options->settings, state);
        return 0;
    case OPTION_STATS:
        options->settings.stats = true;
        return 0;
    case OPTION_LIST_GPUS:
        for (const char *const *name = runnable_targets; *name; name++)
            puts(*name);
        exit(EXIT_SUCCESS);
    case ARGP_KEY_ARG:
        options->program = &state->argv[state->next - 1];
        state->next = state->argc;
        return 0;
    case ARGP_KEY_END:
        if (!options->program)
            argp_error(state, "no program to run");
        if (options->targets * (int)options->settings.count > MAX_GPUS)
            argp_error(state, "at most %d GPUs can be simulated", MAX_GPUS);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void check_stdout(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error(0, errno, "write error");
        _exit(EXIT_FAILURE);
    }
}

/* Of two nested simulators the inner one picks the GPUs, but cannot lift the outer one's checks. */
static void join_outer_run(struct options *options)
{
    struct settings *inner = &options->settings;
    int descriptor = run_join();
    if (!membership.run)
        return;
    close(descriptor);
    const struct settings *outer = &membership.run->settings;
    if (outer->check)
        inner->checks = outer->checks | (inner->check ? inner->checks : 0);
    inner->check |= outer->check;
    inner->keep_going |= outer->keep_going;
    inner->wants_fields |= outer->wants_fields;
    if (!inner->has_seed) {
        inner->has_seed = outer->has_seed;
        inner->seed = outer->seed;
    }
    if (*run_suppressions(membership.run))
        add_suppressions(options, run_suppressions(membership.run));
    inner->deadline = MIN(inner->deadline, outer->deadline);
}

int main(int argc, char **argv)
{
    static const struct argp parser = {.options = option_table,
                                       .parser = parse_option,
                                       .args_doc = "[--] PROGRAM [ARG...]",
                                       .doc = description};
    struct options options = {
        .settings = {.count = 1, .checks = DEFAULT_CHECKS, .deadline = NO_DEADLINE}, .targets = 1};

    program_invocation_name = program_invocation_short_name;
    atexit(check_stdout);
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &options);

    if (options.timeout > 0)
        options.settings.deadline = clock_now() + (uint64_t)(options.timeout * SECOND);
    if (options.report_path)
        open_report(&options);
    join_outer_run(&options);
    prepare_environment(&options);
    supervise(&options);
}
