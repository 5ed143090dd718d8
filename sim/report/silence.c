#include "report/silence.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "common/run.h"
#include "common/suppressions.h"
#include "report/symbols.h"

enum {
    LONGEST_PATTERN = 80,
};

/* Cuts "void ns::fill<int>(int*)" down to "ns::fill". */
static void strip_types(char *name)
{
    static const char unnamed[] = "(anonymous namespace)";
    char *end = name;
    int angles = 0, parentheses = 0;
    for (const char *next = name; *next; next++) {
        if (angles) {
            parentheses += (*next == '(') - (*next == ')');
            angles += parentheses ? 0 : (*next == '<') - (*next == '>');
        } else if (after_prefix(next, unnamed)) {
            end = mempcpy(end, unnamed, strlen(unnamed));
            next += strlen(unnamed) - 1;
        } else if (*next == '(') {
            break;
        } else if (*next == '<') {
            angles = 1;
        } else if (*next == ' ') {
            end = name;
        } else {
            *end++ = *next;
        }
    }
    *end = '\0';
}

/* Cuts "librocblas.so.4" down to "librocblas". */
static void strip_version(char *library)
{
    char *suffix = strstr(library, ".so");
    if (suffix)
        *suffix = '\0';
}

static bool matches(const char *pattern, const char *name, void (*strip)(char *))
{
    if (!name)
        return false;
    char *bare = must(strdup(name));
    strip(bare);
    bool does = strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0 ||
                fnmatch(pattern, bare, 0) == 0;
    free(bare);
    return does;
}

struct suspects {
    char *kernels[2];
    struct frames host_frames;
};

static struct suspects find_suspects(const struct finding *finding)
{
    struct suspects suspects = {0};
    const struct site *sites[] = {finding->site, finding->other_site};
    add_host_frames(&suspects.host_frames, finding->host_site);
    add_host_frames(&suspects.host_frames, finding->other_host_site);
    for (size_t i = 0; i < LENGTH(sites); i++) {
        if (sites[i]) {
            suspects.kernels[i] = function_name(sites[i]->kernel_entry);
            add_host_frames(&suspects.host_frames, sites[i]->launched_at);
        }
    }
    return suspects;
}

static void free_suspects(struct suspects *suspects)
{
    free(suspects->kernels[0]);
    free(suspects->kernels[1]);
    frames_free(&suspects->host_frames);
}

static bool applies(const struct suppression *suppression, const struct suspects *suspects)
{
    if (suppression->kernel)
        return matches(suppression->kernel, suspects->kernels[0], strip_types) ||
               matches(suppression->kernel, suspects->kernels[1], strip_types);
    for (unsigned i = 0; suppression->library && i < suspects->host_frames.count; i++)
        if (matches(suppression->library, suspects->host_frames.each[i].library, strip_version))
            return true;
    return !suppression->library;
}

bool is_silenced(const struct finding *finding)
{
    if (!membership.run || !*run_suppressions(membership.run))
        return false;
    struct suspects suspects = find_suspects(finding);
    char *lines = must(strdup(run_suppressions(membership.run))), *rest = lines;
    bool is = false;
    for (struct suppression each; rest && !is;)
        is = !suppression_parse(strsep(&rest, "\n"), &each) && each.checks >> finding->check & 1 &&
             applies(&each, &suspects);
    free(lines);
    free_suspects(&suspects);
    return is;
}

/* What has a meaning of its own in a line becomes a wildcard. */
static void print_pattern(FILE *out, const char *key, char *name, void (*strip)(char *))
{
    strip(name);
    fprintf(out, " %s=", key);
    size_t length = strnlen(name, LONGEST_PATTERN);
    for (size_t i = 0; i < length; i++)
        fputc(isprint((unsigned char)name[i]) && !strchr("[\\#=", name[i]) ? name[i] : '*', out);
    if (name[length] || !length)
        fputc('*', out);
}

void print_suppression(FILE *out, const struct finding *finding)
{
    struct suspects suspects = find_suspects(finding);
    char *kernel = suspects.kernels[0] ? suspects.kernels[0] : suspects.kernels[1], *library = NULL;
    for (unsigned i = 0; i < suspects.host_frames.count && !library; i++)
        library = suspects.host_frames.each[i].library;

    fputs(check_name(finding->check), out);
    if (kernel)
        print_pattern(out, "kernel", kernel, strip_types);
    else if (library)
        print_pattern(out, "library", library, strip_version);
    free_suspects(&suspects);
}
