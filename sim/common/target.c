#include "common/target.h"

#include <ctype.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util.h"

/* LLVM comes with the HIP compiler, so its version also says which GPUs the runtime knows. */
const char *const runnable_targets[] = {
    "gfx801",  "gfx802",  "gfx803",  "gfx900",  "gfx902",  "gfx904",
    "gfx906",  "gfx908",  "gfx909",  "gfx90a",  "gfx90c",
#if LLVM_VERSION_MAJOR >= 17 && LLVM_VERSION_MAJOR < 21
    "gfx940",  "gfx941",
#endif
#if LLVM_VERSION_MAJOR >= 17
    "gfx942",
#endif
    "gfx1010", "gfx1011", "gfx1012", "gfx1013", "gfx1030", "gfx1031",
    "gfx1032", "gfx1033", "gfx1034", "gfx1035",
#if LLVM_VERSION_MAJOR >= 17
    "gfx1036", "gfx1100", "gfx1101", "gfx1102", "gfx1103",
#endif
#if LLVM_VERSION_MAJOR >= 20
    "gfx1150", "gfx1151", "gfx1152", "gfx1153", "gfx1200", "gfx1201",
#endif
    NULL,
};

/* Generic code runs on a whole family of processors, so any one of them can stand for it. */
static const char *member_of(const char *name)
{
    static const struct {
        const char *family, *member;
    } families[] = {
        {"gfx9-generic", "gfx906"},     {"gfx9-4-generic", "gfx942"},
        {"gfx10-1-generic", "gfx1010"}, {"gfx10-3-generic", "gfx1030"},
        {"gfx11-generic", "gfx1100"},   {"gfx12-generic", "gfx1200"},
    };
    for (size_t i = 0; i < LENGTH(families); i++)
        if (strcmp(families[i].family, name) == 0)
            return families[i].member;
    return name;
}

static bool parse_processor(const char *name, struct target *target)
{
    const char *digits = after_prefix(member_of(name), "gfx");
    size_t length = digits ? strlen(digits) : 0;
    if (length < 3 || length > 4 || strspn(digits, "0123456789") < length - 1 ||
        !isxdigit((unsigned char)digits[length - 1]) || digits[0] == '0')
        return false;

    unsigned version = (unsigned)strtoul(digits, NULL, 16);
    target->major = bit_field(version, 12, 4) * 10 + bit_field(version, 8, 4);
    target->minor = bit_field(version, 4, 4);
    target->stepping = bit_field(version, 0, 4);
    target->generation = generation_of(version);
    snprintf(target->name, sizeof target->name, "gfx%x", version);
    /* The thunk keeps six bits of the major version. */
    return target->major >= 6 && target->major < 64;
}

static bool parse_feature(const char *feature, struct target *target)
{
    const char *sign = after_prefix(feature, "xnack");
    bool *setting = sign ? &target->xnack : &target->sramecc;
    if (!sign)
        sign = after_prefix(feature, "sramecc");
    if (!sign || (strcmp(sign, "+") != 0 && strcmp(sign, "-") != 0))
        return false;
    *setting = *sign == '+';
    return true;
}

bool target_parse(const char *text, struct target *target)
{
    char lower[48] = "";
    if (strlen(text) >= sizeof lower)
        return false;
    for (size_t i = 0; text[i]; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);

    /* The runtime ignores a feature that the processor lacks. */
    *target = (struct target){.sramecc = true};
    char *rest = lower;
    if (!parse_processor(strsep(&rest, ":"), target))
        return false;
    while (rest)
        if (!parse_feature(strsep(&rest, ":"), target))
            return false;
    return true;
}

int target_parse_list(const char *list, struct target *targets, int capacity)
{
    static const char separators[] = ",; \t\r\n";
    char *copy = strdup(list), *position;
    if (!copy)
        return -1;

    int count = 0;
    for (char *word = strtok_r(copy, separators, &position); word && count >= 0;
         word = strtok_r(NULL, separators, &position))
        count = count < capacity && target_parse(word, &targets[count]) ? count + 1 : -1;
    free(copy);
    return count;
}

bool target_takes_code(const struct target *gpu, const char *built_for)
{
    struct target code;
    if (!target_parse(built_for, &code) ||
        (strstr(built_for, "xnack") && code.xnack != gpu->xnack) ||
        (strstr(built_for, "sramecc") && code.sramecc != gpu->sramecc))
        return false;
    if (strstr(built_for, "generic"))
        return code.major == gpu->major && (code.minor == gpu->minor || code.major > 10);
    return strcmp(code.name, gpu->name) == 0;
}

bool target_runs(const struct target *target)
{
    for (const char *const *name = runnable_targets; *name; name++)
        if (strcmp(*name, target->name) == 0)
            return true;
    /* Debian 12's LLVM knows this one, but its runtime does only by HSA_OVERRIDE_GFX_VERSION. */
    return strcmp(target->name, "gfx1036") == 0;
}
