#include "report/finding.h"

#include <stdarg.h>

#include "common/message.h"

bool keep_going;

static void report(enum outcome outcome, const struct finding *finding, const char *format,
                   va_list arguments)
{
    struct message message;
    FILE *out = message_start(&message);
    fputs("hip-sim: ", out);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    if (finding->site)
        print_site(out, finding->site);
    if (finding->other_site) {
        fprintf(out, "  %s\n", finding->other_role);
        print_site(out, finding->other_site);
    }
    if (finding->cure)
        fprintf(out, "  likely cure: %s\n", finding->cure);
    message_announce(&message, outcome);
}

void report_finding(const struct finding *finding, const char *format, ...)
{
    announcements_hold();
    va_list arguments;
    va_start(arguments, format);
    report(FINDING, finding, format, arguments);
    va_end(arguments);
    if (!keep_going)
        end_program(FINDING);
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
