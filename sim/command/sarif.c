/* Writes the run's log for --report, in the Static Analysis Results Interchange Format 2.1.0. */
#include "config.h"

#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "command/command.h"

#ifdef HAVE_JANSSON
#include <argz.h>
#include <ctype.h>
#include <fcntl.h>
#include <jansson.h>
#include <unistd.h>

#include "common/message.h"

enum {
    LONGEST_CHARACTER = 4,
};

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

void open_report(struct options *options)
{
    int file = open(options->report_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    /* If stderr is closed, the report must not take its place. */
    options->report = file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (options->report < 0)
        error(EXIT_USAGE, errno, "cannot write '%s'", options->report_path);
    close(file);
}

/* 0 if the text does not start with valid UTF-8, which is all that Jansson takes. */
static size_t character_length(const char *text)
{
    if (isascii(*text))
        return 1;
    for (size_t length = 2; length <= strnlen(text, LONGEST_CHARACTER); length++) {
        json_t *string = json_stringn(text, length);
        json_decref(string);
        if (string)
            return length;
    }
    return 0;
}

/* In a message, {0} would be a placeholder and [a](b) a link. */
static json_t *string_of(const char *text, bool is_message)
{
    struct message valid;
    FILE *out = message_start(&valid);
    for (size_t length; *text; text += MAX(length, 1)) {
        length = character_length(text);
        fprintf(out, "%.*s", (int)length, text);
        if (length == 0)
            fputs(REPLACEMENT_CHARACTER, out);
        else if (is_message && strchr("{}", *text))
            fputc(*text, out);
        else if (is_message && after_prefix(text, "]("))
            fputc(' ', out);
    }
    json_t *string = json_string(message_finish(&valid));
    free(valid.text);
    return string;
}

static json_t *message_of(const char *text)
{
    const char *unsigned_text = after_prefix(text, "hip-sim: ");
    return json_pack("{s:o}", "text", string_of(unsigned_text ? unsigned_text : text, true));
}

/* SARIF wants no ".." in it. */
static json_t *uri_of(const char *given)
{
    char *resolved = *given == '/' ? realpath(given, NULL) : NULL;
    const char *path = resolved ? resolved : given;
    struct message uri;
    FILE *out = message_start(&uri);
    if (*path == '/')
        fputs("file://", out);
    for (const unsigned char *each = (const unsigned char *)path; *each; each++)
        fprintf(out, isalnum(*each) || strchr("/-._~", *each) ? "%c" : "%%%02X", *each);
    json_t *string = json_string(message_finish(&uri));
    free(uri.text);
    free(resolved);
    return string;
}

/* Returns "" after the last. */
static const char *next_field(const struct log_entry *entry, const char **field)
{
    *field = *field ? argz_next(entry->text, entry->length + 1, *field) : NULL;
    return *field ? *field : "";
}

/* NULL after the last. */
static json_t *next_location(const struct log_entry *entry, const char **field)
{
    const char *role = next_field(entry, field), *function = next_field(entry, field);
    const char *path = next_field(entry, field);
    int line = (int)strtol(next_field(entry, field), NULL, 10);
    if (!*field)
        return NULL;
    json_t *physical = *path ? json_pack("{s:{s:o},s:{s:i}}", "artifactLocation", "uri",
                                         uri_of(path), "region", "startLine", MAX(line, 1))
                             : NULL;
    return json_pack("{s:o*,s:[{s:o,s:s}],s:o*}", "physicalLocation", physical, "logicalLocations",
                     "fullyQualifiedName", string_of(function, false), "kind", "function",
                     "message", *role ? message_of(role) : NULL);
}

static json_t *result_of(const struct log_entry *entry)
{
    const char *field = entry->text, *rule = next_field(entry, &field);
    json_t *first = json_array(), *related = json_array();
    int id = 0;
    for (json_t *location; (location = next_location(entry, &field));) {
        /* Related locations must all differ. */
        json_object_set_new(location, "id", json_integer(id++));
        json_array_append_new(json_array_size(first) ? related : first, location);
    }
    return json_pack("{s:o,s:s,s:o,s:o,s:o,s:I}", "ruleId",
                     string_of(*rule ? rule : FAULT_RULE, false), "level", "error", "message",
                     message_of(entry->text), "locations", first, "relatedLocations", related,
                     "occurrenceCount", (json_int_t)entry->repeats + 1);
}

static json_t *rules_of(const struct settings *wanted)
{
    json_t *rules = json_pack("[{s:s}]", "id", FAULT_RULE);
    for (enum check check = 0; check < CHECKS && wanted->check; check++)
        if (wanted->checks >> check & 1)
            json_array_append_new(rules, json_pack("{s:s}", "id", check_name(check)));
    return rules;
}

static void add_notice(json_t *notices, const char *level, const char *text)
{
    json_array_append_new(notices,
                          json_pack("{s:s,s:o}", "level", level, "message", message_of(text)));
}

/* A report without results must not pass for a clean one if the run was cut short. */
static json_t *invocation_of(const struct run *run, int status)
{
    json_t *notices = json_array();
    for (const struct log_entry *entry = NULL; (entry = run_next_entry(run, entry));)
        if (entry->outcome == CANNOT_SIMULATE || entry->outcome == TIMED_OUT)
            add_notice(notices, "error", entry->text);
    if (run->log_used > run->log_capacity)
        add_notice(notices, "error", "there were more reports than could be kept");
    if (status && !run->outcomes[FINDING] && !run->outcomes[GPU_FAULT])
        add_notice(notices, "error", "the program failed, or did not run to its end");
    bool is_complete = json_array_size(notices) == 0;
    if (run->settings.check && !run->ran_kernel)
        add_notice(notices, "warning", "no kernel ran");
    return json_pack("{s:b,s:i,s:o}", "executionSuccessful", is_complete, "exitCode", status,
                     "toolExecutionNotifications", notices);
}

bool write_report(const struct options *options, const struct run *run, int status)
{
    json_t *results = json_array();
    for (const struct log_entry *entry = NULL; (entry = run_next_entry(run, entry));)
        if (entry->outcome == FINDING || entry->outcome == GPU_FAULT)
            json_array_append_new(results, result_of(entry));
    json_t *report = json_pack(
        "{s:s,s:s,s:[{s:{s:{s:s,s:s,s:o}},s:[o],s:o}]}", "$schema",
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version", "2.1.0", "runs", "tool", "driver", "name", "hip-sim", "version", PACKAGE_VERSION,
        "rules", rules_of(&run->settings), "invocations", invocation_of(run, status), "results",
        results);

    FILE *out = fdopen(options->report, "w");
    bool is_written = out && json_dumpf(report, out, JSON_INDENT(2)) == 0 && fputc('\n', out) >= 0;
    is_written = out && fclose(out) == 0 && is_written;
    if (!is_written)
        error(0, errno, "cannot write '%s'", options->report_path);
    json_decref(report);
    return is_written;
}
#else
void open_report(struct options *options)
{
    (void)options;
    error(EXIT_USAGE, 0, "this build has no --report: install libjansson-dev, then build again");
}

bool write_report(const struct options *options, const struct run *run, int status)
{
    (void)options, (void)run, (void)status;
    return false;
}
#endif
