/* hip-samples run: every chosen sample, at every chosen place. */
#include <err.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "catalog.h"
#include "commands.h"
#include "number.h"
#include "paths.h"
#include "places.h"
#include "report.h"

struct request {
    bool simulate;
    const char *targets;
    int device;
    int seconds;
    struct words programs;
    struct report report;
};

struct job {
    const char *title;
    const char *program;
    const struct place *place;
    struct child *child;
};

enum {
    OPTION_SIM = UCHAR_MAX + 1,
    OPTION_PROGRAM,
    OPTION_TAP
};

static const struct argp_option options[] = {
    {"sim", OPTION_SIM, "TARGETS", OPTION_ARG_OPTIONAL,
     "Run under hip-sim, with its checks on: for one built target, those listed, or `all'", 0},
    {"device", 'd', "N", 0, "Run on GPU N only (default: every GPU)", 0},
    {"timeout", 't', "SECONDS", 0, "Stop a sample after this long (default: 120)", 0},
    {"program", OPTION_PROGRAM, "PATH", 0, "Run a sample that you built yourself", 0},
    {"tap", OPTION_TAP, NULL, 0, "Print TAP even on a terminal", 0},
    {"verbose", 'v', NULL, 0, "On a terminal, also show what passing samples print", 0},
    {0},
};

static void add_program(struct request *request, const char *path)
{
    if (!has_word(&request->programs, path))
        add_word(&request->programs, path);
}

static void add_sample(struct request *request, const struct catalog_entry *sample)
{
    add_program(request, helper_path(sample->name));
    if (sample->has_cc_twin)
        add_program(request, format("%s-cc", helper_path(sample->name)));
}

static void add_named_samples(struct argp_state *state, const char *list)
{
    struct words names = split_list(list);
    if (names.count == 0)
        argp_error(state, "a sample's name cannot be empty");
    for (size_t i = 0; i < names.count; i++) {
        if (strncasecmp(names.items[i], "gfx", 3) == 0)
            argp_error(state, "'%s' is a target: write --sim=%s", names.items[i], names.items[i]);
        add_sample(state->input, find_sample(state, names.items[i]));
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case OPTION_SIM:
        request->simulate = true;
        request->targets = text;
        return 0;
    case 'd':
        request->device = (int)option_number(state, "--device", text, 0, INT_MAX);
        return 0;
    case 't':
        request->seconds = (int)option_number(state, "--timeout", text, 1, MAX_TIME_LIMIT);
        return 0;
    case OPTION_PROGRAM:
        if (access(text, X_OK) != 0)
            argp_failure(state, STATUS_USAGE, errno, "cannot run '%s'", text);
        add_program(request, *text == '/' ? text : format("./%s", text));
        return 0;
    case OPTION_TAP:
        request->report.tap = true;
        return 0;
    case 'v':
        request->report.verbose = true;
        return 0;
    case ARGP_KEY_ARG:
        add_named_samples(state, text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* A place where nothing can run gets one job, which is a skip. */
static struct job *plan_jobs(struct request *request, const struct places *places)
{
    struct job *jobs = NULL;
    size_t *count = &request->report.total;
    for (const struct place *place = places->items; place < places->items + places->count;
         place++) {
        request->report.any_simulated |= place->simulated;
        bool as_one = place->obstacle && request->programs.count > 1;
        for (size_t i = 0; i < (as_one ? 1 : request->programs.count); i++) {
            const char *program = request->programs.items[i];
            const char *name = as_one ? "the samples" : basename(program);
            jobs = grow(jobs, *count, sizeof(*jobs));
            jobs[(*count)++] =
                (struct job){format("%s on %s", name, place->label), program, place, NULL};
        }
    }
    return jobs;
}

/* Simulations share nothing but processors. On a real GPU, samples would disturb each other. */
static size_t jobs_at_once(const struct request *request)
{
    cpu_set_t processors;
    if (!request->simulate || sched_getaffinity(0, sizeof(processors), &processors) != 0)
        return 1;
    return CPU_COUNT(&processors) < MAX_CHILDREN ? CPU_COUNT(&processors) : MAX_CHILDREN;
}

static void finish_job(struct report *report, const struct job *job)
{
    if (job->place->obstacle) {
        report_result(report, job->title, (struct verdict){SKIPPED, job->place->obstacle}, "");
        return;
    }
    report_progress(report, job->title);
    struct ending ending = child_wait(job->child);
    report_result(report, job->title, judge(&ending), ending.output);
    free(ending.output);
}

static void run_jobs(struct request *request, struct job *jobs)
{
    size_t started = 0, total = request->report.total, at_once = jobs_at_once(request);
    for (size_t i = 0; i < total && !ferror(stdout); i++) {
        for (; started < total && started < i + at_once; started++) {
            struct job *job = &jobs[started];
            if (!job->place->obstacle)
                job->child =
                    child_start(command_at(job->place, job->program).items, request->seconds);
        }
        finish_job(&request->report, &jobs[i]);
    }
}

int run_main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[NAME...]",
        .doc = "Run the samples named, or all of them, each in a process of its own.\v"
               "A terminal gets progress and a summary; a pipe or a file gets TAP.\n\n"
               "Exit status: 0 passed, 1 failed, 2 wrong usage, 77 nothing could be checked.",
    };
    struct request request = {
        .device = EVERY_DEVICE,
        .seconds = DEFAULT_TIME_LIMIT,
        .report.tap = !isatty(STDOUT_FILENO),
    };
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (request.programs.count == 0)
        for (const struct catalog_entry *sample = catalog; sample->name; sample++)
            add_sample(&request, sample);

    struct places places = request.simulate
                               ? simulated_places(request.targets, request.device, request.seconds)
                               : gpu_places(request.device, request.seconds);
    if (places.runtime_broken) {
        report_result(&request.report, "the HIP runtime starts",
                      (struct verdict){FAILED, places.why_none}, "");
    } else if (places.count == 0) {
        return report_nothing_to_run(&request.report, places.why_none);
    } else {
        struct job *jobs = plan_jobs(&request, &places);
        run_jobs(&request, jobs);
        free(jobs);
    }
    return report_summary(&request.report);
}
