#include "report/finding.h"

#include <setjmp.h>
#include <stdarg.h>

#include "common/intern.h"
#include "common/message.h"
#include "common/run.h"
#include "report/describe.h"
#include "report/silence.h"

struct report {
    const struct finding *finding;
    enum outcome outcome;
    bool can_be_silenced, fails_launch;
    const char *format;
};

/* What became of a report: its entry in the log, or one of these. */
static struct log_entry unlogged, silenced;

static _Thread_local jmp_buf *escape;

static struct log_entry *write_report(const struct report *report, va_list arguments)
{
    struct message message;
    FILE *out = message_start(&message);
    fputs("hip-sim: ", out);
    vfprintf(out, report->format, arguments);
    fputc('\n', out);
    print_circumstances(out, report->finding);
    if (report->can_be_silenced) {
        fputs("  line for --suppress: ", out);
        print_suppression(out, report->finding);
        fputc('\n', out);
    }
    if (report->fails_launch && escape)
        fputs("  the rest of this launch is skipped\n", out);
    if (settings.wants_fields)
        print_fields(out, report->can_be_silenced ? check_name(report->finding->check) : FAULT_RULE,
                     report->finding);
    struct log_entry *entry = message_announce(&message, report->outcome);
    return entry ? entry : &unlogged;
}

struct side_key {
    uint64_t kernel_entry, pc, calls, code_serial;
    const struct host_site *host_site;
};

/* A suppression may name the library that made a launch. */
static struct side_key key_of(const struct site *site, const struct host_site *host_site)
{
    if (!site)
        return (struct side_key){.host_site = host_site};
    struct side_key key = {site->kernel_entry, site->pc, 0, site->code_serial,
                           host_site ? host_site : site->launched_at};
    for (unsigned level = 1; level <= site->callers; level++)
        key.calls = key.calls * UINT32_MAX + site_pc(site, level);
    return key;
}

/* The same for each time that the same instructions do the same wrong. */
static struct interned *occurrence_of(const struct report *report)
{
    static struct intern_table occurrences;
    const struct finding *finding = report->finding;
    const struct {
        uint64_t kind;
        const char *format;
        struct side_key sides[2];
    } key = {join_words(finding->check, report->fails_launch),
             report->format,
             {key_of(finding->site, finding->host_site),
              key_of(finding->other_site, finding->other_host_site)}};
    return intern(&occurrences, &key, sizeof key);
}

/* One place in the source is many instructions once a loop is unrolled, or loaded on two GPUs. */
static struct interned *bug_of(const struct report *report)
{
    static struct intern_table bugs;
    struct message key;
    FILE *out = message_start(&key);
    fprintf(out, "%d %d %s", report->finding->check, report->fails_launch, report->format);
    print_identity(out, report->finding);
    message_finish(&key);
    struct interned *bug = intern(&bugs, key.text, key.length);
    free(key.text);
    return bug;
}

static void count_repeat(struct log_entry *entry)
{
    if (entry != &silenced)
        atomic_fetch_add_explicit(&entry->repeats, 1, memory_order_relaxed);
}

static struct log_entry *judge(const struct report *report, va_list arguments)
{
    if (report->can_be_silenced && is_silenced(report->finding)) {
        membership.run->has_suppressed = true;
        return &silenced;
    }
    struct interned *bug = bug_of(report);
    if (bug->value) {
        count_repeat(bug->value);
        return bug->value;
    }
    struct log_entry *entry = write_report(report, arguments);
    if (!settings.keep_going)
        end_program(report->outcome);
    bug->value = entry;
    return entry;
}

/* Returns false if it is silenced. */
static bool submit(const struct report *report, va_list arguments)
{
    struct interned *occurrence = occurrence_of(report);
    if (occurrence->value) {
        count_repeat(occurrence->value);
    } else {
        announcements_hold();
        occurrence->value = judge(report, arguments);
        announcements_release();
    }
    return occurrence->value != &silenced;
}

static noreturn void fail_launch(enum outcome outcome)
{
    if (escape)
        longjmp(*escape, 1);
    end_program(outcome);
}

bool completes(void (*run)(struct wave *wave), struct wave *wave)
{
    jmp_buf here;
    if (setjmp(here)) {
        escape = NULL;
        return false;
    }
    escape = &here;
    run(wave);
    escape = NULL;
    return true;
}

void report_finding(const struct finding *finding, const char *format, ...)
{
    if (!checks_for(finding->check))
        return;
    va_list arguments;
    va_start(arguments, format);
    submit(&(struct report){finding, FINDING, .can_be_silenced = true, .format = format},
           arguments);
    va_end(arguments);
}

void report_fault(const struct finding *finding, const char *format, ...)
{
    struct report report = {finding, settings.check || escape ? FINDING : GPU_FAULT,
                            .can_be_silenced = settings.check && finding->site,
                            .fails_launch = !finding->is_tolerated, .format = format};
    va_list arguments;
    va_start(arguments, format);
    bool counts = submit(&report, arguments);
    va_end(arguments);
    if (counts && report.fails_launch)
        fail_launch(report.outcome);
}

void stop(enum outcome outcome, const struct site *site, const char *format, ...)
{
    /* A run that goes on from a trap must still fail. */
    if (outcome == GPU_FAULT && escape)
        outcome = FINDING;
    va_list arguments;
    va_start(arguments, format);
    submit(&(struct report){&(struct finding){.site = site}, outcome, .fails_launch = true,
                            .format = format},
           arguments);
    va_end(arguments);
    fail_launch(outcome);
}
