/* Starts a program with the simulator preloaded. */
#include <errno.h>
#include <error.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/command.h"
#include "common/target.h"
#include "sim/library-path.h"

PRINTF_LIKE(2) static void set_variable(const char *name, const char *format, ...)
{
    char *value;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&value, format, arguments) < 0 || setenv(name, value, true) != 0)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot set %s", name);
    va_end(arguments);
    free(value);
}

static void set_or_unset(const char *name, const char *value)
{
    if (value)
        set_variable(name, "%s", value);
    else
        unsetenv(name);
}

static void append_to_list(const char *name, const char *item)
{
    const char *list = getenv(name);
    if (list && *list)
        set_variable(name, "%s:%s", list, item);
    else
        set_variable(name, "%s", item);
}

/* In the build tree the libraries lie in sim/. An installed tree may have been moved. */
static char *find_preload_library(void)
{
    static const char *const folders[] = {"sim", BINDIR_TO_LIBRARIES};
    char *self = realpath("/proc/self/exe", NULL), *path = NULL;
    if (!self)
        error(EXIT_CANNOT_SIMULATE, errno, "cannot resolve /proc/self/exe");
    const char *own_folder = dirname(self);

    for (size_t i = 0; i < LENGTH(folders) && !path; i++) {
        char *candidate;
        if (asprintf(&candidate, "%s/%s/" PRELOAD_LIBRARY, own_folder, folders[i]) >= 0) {
            path = realpath(candidate, NULL);
            free(candidate);
        }
    }
    if (!path) {
        error(0, errno, "%s/" BINDIR_TO_LIBRARIES "/" PRELOAD_LIBRARY, own_folder);
        exit(EXIT_CANNOT_SIMULATE);
    }
    free(self);
    return path;
}

/* Of two nested simulators, the inner one serves the program. */
static void drop_outer_simulator(void)
{
    const char *old = getenv("LD_PRELOAD");
    char *list = old ? strdup(old) : NULL, *position;
    if (!list)
        return;
    unsetenv("LD_PRELOAD");
    for (char *item = strtok_r(list, ": ", &position); item; item = strtok_r(NULL, ": ", &position))
        if (!strstr(item, PRELOAD_LIBRARY))
            append_to_list("LD_PRELOAD", item);
    free(list);
}

static void preload(void)
{
    char *path = find_preload_library();
    if (strpbrk(path, ":;"))
        error(EXIT_CANNOT_SIMULATE, 0, "cannot preload a path with a colon or semicolon: %s", path);

    drop_outer_simulator();
    if (strchr(path, ' ')) {
        /* LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not. */
        append_to_list("LD_LIBRARY_PATH", dirname(path));
        append_to_list("LD_PRELOAD", PRELOAD_LIBRARY);
    } else {
        append_to_list("LD_PRELOAD", path);
    }
    free(path);

    /* The preloaded library asks this of AddressSanitizer too, but a program's own defaults win. */
    append_to_list("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static void drop_variable(const char *name, const char *why)
{
    error(0, 0, "ignoring %s=%s, which %s", name, getenv(name), why);
    unsetenv(name);
}

/* A GPU can run another's code only within one generation. */
static bool override_fits(const char *version, const struct settings *wanted)
{
    struct target targets[MAX_GPUS];
    int count = target_parse_list(wanted->gpus, targets, MAX_GPUS);
    for (int i = 0; i < count; i++)
        if (targets[i].major != strtoul(version, NULL, 10))
            return false;
    return count > 0;
}

/* These are often left in a shell for the sake of a real GPU. */
static void drop_misfits(const struct options *options)
{
    static const char *const selections[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                             "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"};
    const char *value = getenv("HSA_OVERRIDE_GFX_VERSION");
    if (value && !override_fits(value, &options->settings))
        drop_variable("HSA_OVERRIDE_GFX_VERSION", "needs a --gpu of its generation");

    long gpus = options->targets * (long)options->settings.count;
    for (size_t i = 0; i < LENGTH(selections); i++)
        if ((value = getenv(selections[i])) &&
            (after_prefix(value, "GPU-") || strtol(value, NULL, 10) >= gpus))
            drop_variable(selections[i], "names a GPU that is not simulated");
}

void prepare_environment(const struct options *options)
{
    const struct settings *wanted = &options->settings;
    preload();
    drop_misfits(options);
    set_variable(ENV_GPUS, "%s", wanted->gpus);
    set_variable(ENV_COUNT, "%u", wanted->count);
    set_or_unset(ENV_CHECK, wanted->check ? "1" : NULL);
    /* From HIP 7 on, pools would need hipMemMap, which is not simulated. */
    set_variable("DEBUG_HIP_MEM_POOL_VMHEAP", "0");
    if (wanted->check)
        separate_allocations();
    if (wanted->check && wanted->checks >> CHECK_RACES & 1) {
        separate_streams();
        separate_views();
    }
}

void execute(char **program)
{
    execvp(program[0], program);
    int cause = errno;
    error(0, cause, "cannot run '%s'", program[0]);
    _exit(cause == ENOENT ? 127 : 126);
}
