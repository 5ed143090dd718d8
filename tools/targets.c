#include "config.h"

#include "targets.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * Processors with the same instruction set, and those that only add to gfx1010's. The gfx11
 * processors are absent on purpose: their register files and hardware faults differ.
 */
static const struct {
    const char *processors, *execute;
} compatible[] = {
    {"gfx90[029c]", "gfx90[029c]"},
    {"gfx101[0-3]", "gfx1010"},
    {"gfx103[0-6]", "gfx103[0-6]"},
};

static const char integrated[] = "@(gfx70[035]|gfx801|gfx810|gfx90[29c]|gfx1013|gfx103[356]|"
                                 "gfx1103|gfx115?)";

const struct words *built_targets(void)
{
    static struct words targets;
    if (targets.count == 0)
        targets = split_list(BUILT_TARGETS);
    return &targets;
}

char *processor_of(const char *target)
{
    return format("%.*s", (int)strcspn(target, ":"), target);
}

/* The processor must be the same, and the GPU must have each feature that the code names. */
static bool amd_code_fits(const char *code, const char *gpu)
{
    size_t length = strcspn(code, ":");
    if (length != strcspn(gpu, ":") || strncmp(code, gpu, length) != 0)
        return false;
    for (const char *feature = code + length; *feature; feature += length) {
        length = 1 + strcspn(feature + 1, ":");
        if (!memmem(gpu, strlen(gpu), feature, length))
            return false;
    }
    return true;
}

bool code_fits(const char *code, const char *gpu)
{
    static const char nvidia[] = "sm_";
    const size_t length = sizeof(nvidia) - 1;
    /* The driver compiles the embedded PTX for any later GPU. */
    if (strncmp(code, nvidia, length) == 0 && strncmp(gpu, nvidia, length) == 0)
        return strtol(code + length, NULL, 10) <= strtol(gpu + length, NULL, 10);
    return amd_code_fits(code, gpu);
}

bool executes_code_of(const char *processor, const char *other)
{
    for (size_t i = 0; i < LENGTH(compatible); i++)
        if (fnmatch(compatible[i].processors, processor, 0) == 0 &&
            fnmatch(compatible[i].execute, other, 0) == 0)
            return true;
    return strcmp(processor, other) == 0;
}

bool is_integrated(const char *processor)
{
    return fnmatch(integrated, processor, FNM_EXTMATCH) == 0;
}

/* After "gfx" come the major version in decimal, then one hexadecimal digit for each other. */
char *version_of_processor(const char *processor)
{
    const char *major = processor + strlen("gfx"), *rest = processor + strlen(processor) - 2;
    unsigned long digits = strtoul(rest, NULL, 16);
    return format("%.*s.%lu.%lu", (int)(rest - major), major, digits / 16, digits % 16);
}

char *processor_of_numbers(unsigned major, unsigned minor, unsigned stepping)
{
    return format("gfx%u%x%x", major, minor, stepping);
}

char *processor_of_version(const char *version)
{
    unsigned major, minor, stepping;
    char extra;
    if (sscanf(version, "%2u.%2u.%2u%c", &major, &minor, &stepping, &extra) != 3)
        return NULL;
    return processor_of_numbers(major, minor, stepping);
}
