/* Decides the exit status of a run, and makes sure that the user sees the reason for it. */
#include <error.h>
#include <stdio.h>
#include <sys/wait.h>

#include "command/command.h"

static bool looks_fine(int status)
{
    return WIFEXITED(status) && (WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == EXIT_SKIPPED);
}

static bool has_started(int status)
{
    return !WIFEXITED(status) || (WEXITSTATUS(status) != 126 && WEXITSTATUS(status) != 127);
}

/* A process that the simulator ended fails a checked or timed run, even if its parent did not mind.
 * A fault or a trap does not: it would be the same on a GPU, and a test may expect it. */
static enum outcome overriding_outcome(const struct run *run, struct ending ending)
{
    bool is_strict = run->settings.check || run->settings.deadline != NO_DEADLINE;
    if (ending.timed_out || run->outcomes[TIMED_OUT])
        return TIMED_OUT;
    /* What became of a program after it went on from a bug matters less than the bug. */
    bool went_on = run->settings.keep_going && !ending.was_interrupted;
    if (!went_on && (!is_strict || !looks_fine(ending.status)))
        return REMARK;
    return run->outcomes[FINDING]           ? FINDING
           : run->outcomes[CANNOT_SIMULATE] ? CANNOT_SIMULATE
                                            : REMARK;
}

static bool is_repeated(const struct run *run, const struct log_entry *entry)
{
    const struct log_entry *earlier = run_next_entry(run, NULL);
    while (earlier != entry && strcmp(earlier->text, entry->text) != 0)
        earlier = run_next_entry(run, earlier);
    return earlier != entry;
}

static bool needs_printing(const struct run *run, const struct log_entry *entry, bool failed)
{
    if (entry->outcome == HINT)
        return (failed || !run->ran_kernel) && !is_repeated(run, entry);
    /* A test driver may have swallowed what its child printed. */
    return !entry->shown_on.inode ||
           (failed && !is_same_file(entry->shown_on, membership.first_stderr));
}

/* The run that this one is nested in hears of everything too. */
static void print_log(const struct run *run, bool failed)
{
    struct run *outer = membership.run;
    for (const struct log_entry *entry = NULL; (entry = run_next_entry(run, entry));) {
        bool prints = needs_printing(run, entry, failed);
        if (prints)
            fputs(entry->text, stderr);
        if (!outer || entry->outcome == HINT)
            continue;
        struct log_entry *copy =
            run_log(outer, entry->outcome, prints ? membership.first_stderr : entry->shown_on,
                    entry->text, entry->length);
        if (copy)
            copy->repeats = entry->repeats;
    }
    if (run->log_used > run->log_capacity)
        error(0, 0, "there were more reports than could be kept");
    if (outer && run->ran_kernel)
        outer->ran_kernel = true;
}

static void print_counts(const struct run *run)
{
    for (const struct log_entry *entry = NULL; (entry = run_next_entry(run, entry));) {
        const char *text = after_prefix(entry->text, "hip-sim: ");
        if (text && (entry->outcome == FINDING || entry->outcome == CANNOT_SIMULATE))
            error(0, 0, "%ju time%s: %.*s", (uintmax_t)entry->repeats + 1,
                  entry->repeats ? "s" : "", (int)strcspn(text, "\n"), text);
    }
}

static int shell_status(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void print_summary(const struct options *options, const struct run *run,
                          enum outcome outcome, int own_status)
{
    unsigned count = run->outcomes[outcome];
    const char *finder = run->settings.check ? "--check " : "";
    if (outcome == FINDING && own_status == EXIT_FINDING)
        error(0, 0, "%sfound %u bug%s", finder, count, count == 1 ? "" : "s");
    else if (outcome == FINDING)
        error(0, 0, "%sfound %u bug%s, so the exit status is %d and not the program's %d", finder,
              count, count == 1 ? "" : "s", EXIT_FINDING, own_status);
    else if (outcome == CANNOT_SIMULATE)
        error(0, 0,
              "a process could not be simulated, so the exit status is %d and not the program's %d",
              EXIT_CANNOT_SIMULATE, own_status);
    else if (!count && options->timeout > 0)
        error(0, 0, "timed out after %g s, with no kernel running, so the exit status is %d",
              options->timeout, EXIT_TIMEOUT);
    else
        error(0, 0, "the time ran out, so the exit status is %d", EXIT_TIMEOUT);
}

int conclude(const struct options *options, struct run *run, struct ending ending)
{
    enum outcome outcome = overriding_outcome(run, ending);
    print_log(run, outcome != REMARK || !looks_fine(ending.status));

    bool was_stopped = false;
    for (enum outcome each = GPU_FAULT; each < OUTCOMES; each++)
        was_stopped |= run->outcomes[each] > 0;
    if (run->settings.check && !was_stopped && !ending.timed_out) {
        if (!run->ran_kernel && has_started(ending.status))
            error(0, 0, "no kernel ran, so --check had none to check");
        else if (run->kernels_running > 0)
            error(0, 0, "a process ended in the middle of a kernel, whose rest was not checked");
    }

    if (run->settings.keep_going)
        print_counts(run);
    if (run->has_suppressed)
        error(0, 0, "--suppress silenced some findings");
    int own_status = shell_status(ending.status), status = 0;
    if (outcome != REMARK) {
        print_summary(options, run, outcome, own_status);
        status = exit_status_of(outcome);
    }
    bool lacks_report =
        options->report_path && !write_report(options, run, status ? status : own_status);
    return lacks_report && !status && looks_fine(ending.status) ? EXIT_CANNOT_SIMULATE : status;
}
