/* The start and the end of each process. */
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/run.h"
#include "preload/preload.h"

static void read_environment(void)
{
    const char *gpus = getenv(ENV_GPUS), *count = getenv(ENV_COUNT);
    strncat(settings.gpus, gpus ? gpus : "", sizeof settings.gpus - 1);
    settings.count = count ? (unsigned)strtoul(count, NULL, 10) : 1;
    settings.check = getenv(ENV_CHECK);
}

/* Another library's constructor may run before ours, and ask for a GPU. */
__attribute__((constructor)) void join_run(void)
{
    static bool has_joined;
    if (has_joined)
        return;
    has_joined = true;
    run_join();
    if (membership.run)
        settings = membership.run->settings;
    else
        read_environment();
}

/* A program built with AddressSanitizer would refuse to start behind a preloaded library. */
EXPORT const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

/* Work that is still queued could hold a bug, so each way out waits for it. */
static void finish_gpu_work(void)
{
    const struct core *loaded = core_if_loaded();
    if (loaded)
        loaded->drain();
}

__attribute__((destructor)) void finish_process(void)
{
    const struct core *loaded = core_if_loaded();
    if (loaded)
        loaded->finish();
}

EXPORT void _exit(int status)
{
    finish_process();
    NEXT(_exit)(status);
    abort();
}

EXPORT void _Exit(int status)
{
    _exit(status);
}

static int is_hip(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    *(const char **)path = object->dlpi_name;
    return after_prefix(basename(object->dlpi_name), "libamdhip64") != NULL;
}

/* RTLD_NEXT misses a runtime that was loaded by dlopen, and its file's name depends on its version.
 */
void *hip_definition(const char *name)
{
    const char *path;
    void *next = next_definition(name);
    if (next || !dl_iterate_phdr(is_hip, &path))
        return next;
    return dlsym(dlopen(path, RTLD_LAZY | RTLD_NOLOAD), name);
}

/* Every file of HIP code calls this at exit, and the runtime then frees its kernels. */
EXPORT void __hipUnregisterFatBinary(void *modules)
{
    finish_gpu_work();
    HIP(__hipUnregisterFatBinary)(modules);
}
