#ifndef SIM_COMMAND_H
#define SIM_COMMAND_H

#include <stdnoreturn.h>

#include "common/run.h"
#include "common/util.h"

struct options {
    struct settings settings;
    int targets;        /* how many are in the list of GPUs */
    double timeout;     /* seconds; 0 for none */
    char *suppressions; /* lines, or NULL */
    const char *report_path;
    int report; /* its descriptor */
    char **program;
};

/* These two end the command if a file is of no use. */
void read_suppressions(struct options *options, const char *path);
void open_report(struct options *options);

void add_suppressions(struct options *options, const char *lines);
/* Takes the run's exit status. Says why if it fails. */
bool write_report(const struct options *options, const struct run *run, int status);

/* Sets up the environment in which programs see the simulated GPUs. */
void prepare_environment(const struct options *options);

noreturn void execute(char **program);

/* Runs the program as a child, and ends with the verdict on it and on all that it started. */
noreturn void supervise(const struct options *options);

void signal_descendants(int number);
bool descendant_has_gpu(void);
/* Such as "sleep (1234), cat (1235)". For the caller to free. */
char *list_descendants(void);

struct ending {
    int status; /* the program's, as from wait */
    bool timed_out, was_interrupted;
};

/* Prints what the user has not yet seen, and why the exit status is not the program's own. Returns
 * that status, or 0 if the program's stands. */
int conclude(const struct options *options, struct run *run, struct ending ending);

#endif
