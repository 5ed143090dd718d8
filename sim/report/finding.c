#include "report/finding.h"

#include <stdarg.h>

#include "common/intern.h"
#include "common/message.h"
#include "common/run.h"
#include "report/symbols.h"

static struct log_entry *report(enum outcome outcome, const struct finding *finding,
                                const char *format, va_list arguments)
{
    struct message message;
    FILE *out = message_start(&message);
    fputs("hip-sim: ", out);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    if (finding->site)
        print_site(out, finding->site);
    print_host_site(out, finding->host_role ? finding->host_role : "called", finding->host_site);
    if (finding->other_site || finding->other_host_site)
        fprintf(out, "  %s\n", finding->other_role);
    if (finding->other_site)
        print_site(out, finding->other_site);
    print_host_site(out, "called", finding->other_host_site);
    if (finding->cure)
        fprintf(out, "  likely cure: %s\n", finding->cure);
    return message_announce(&message, outcome);
}

/* The same for each time that the same instructions do the same wrong. */
static struct interned *occurrence_of(const struct finding *finding, const char *format)
{
    static struct intern_table occurrences;
    static const struct site nowhere;
    const struct site *site = finding->site ? finding->site : &nowhere;
    const struct site *other = finding->other_site ? finding->other_site : &nowhere;
    const uint64_t key[] = {
        finding->check,
        (uintptr_t)format,
        site->kernel_entry,
        site->pc,
        site->code_serial,
        (uintptr_t)(finding->site ? NULL : finding->host_site),
        other->kernel_entry,
        other->pc,
        (uintptr_t)(finding->other_site ? NULL : finding->other_host_site),
    };
    return intern(&occurrences, key, sizeof key);
}

static void print_identity(FILE *out, const struct site *site, const struct host_site *host_site)
{
    struct frames frames = {0};
    if (site) {
        char *kernel = function_name(site->kernel_entry);
        fprintf(out, "\n%s", kernel ? kernel : "");
        free(kernel);
        add_device_frames(&frames, site->pc);
        if (frames.count == 0)
            fprintf(out, " %jx", (uintmax_t)site->pc);
    } else {
        add_host_frames(&frames, host_site);
    }
    for (unsigned i = 0; i < frames.count; i++) {
        const struct frame *frame = &frames.each[i];
        if (frame->file)
            fprintf(out, "\n%s %s:%d:%d", frame->function, frame->path, frame->line, frame->column);
        else
            fprintf(out, "\n%s+%jx", frame->function, (uintmax_t)frame->offset);
    }
    frames_free(&frames);
}

/* One place in the source is many instructions once a loop is unrolled, or loaded on two GPUs. */
static struct interned *bug_of(const struct finding *finding, const char *format)
{
    static struct intern_table bugs;
    struct message key;
    FILE *out = message_start(&key);
    fprintf(out, "%d %s", finding->check, format);
    print_identity(out, finding->site, finding->host_site);
    print_identity(out, finding->other_site, finding->other_host_site);
    message_finish(&key);
    struct interned *bug = intern(&bugs, key.text, key.length);
    free(key.text);
    return bug;
}

static void count_repeat(struct log_entry *entry)
{
    atomic_fetch_add_explicit(&entry->repeats, 1, memory_order_relaxed);
}

void report_finding(const struct finding *finding, const char *format, ...)
{
    static struct log_entry unlogged;
    if (!checks_for(finding->check))
        return;
    struct interned *occurrence = occurrence_of(finding, format);
    if (occurrence->value) {
        count_repeat(occurrence->value);
        return;
    }

    announcements_hold();
    struct interned *bug = bug_of(finding, format);
    if (bug->value) {
        count_repeat(bug->value);
    } else {
        va_list arguments;
        va_start(arguments, format);
        struct log_entry *entry = report(FINDING, finding, format, arguments);
        va_end(arguments);
        if (!settings.keep_going)
            end_program(FINDING);
        bug->value = entry ? entry : &unlogged;
    }
    occurrence->value = bug->value;
    announcements_release();
}

void stop(enum outcome outcome, const struct site *site, const char *format, ...)
{
    announcements_hold();
    va_list arguments;
    va_start(arguments, format);
    report(outcome, &(struct finding){.site = site}, format, arguments);
    va_end(arguments);
    end_program(outcome);
}
