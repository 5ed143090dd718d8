/* Loads the core library, which lies beside this one. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "preload/preload.h"

static const struct core *_Atomic loaded;

static void load(void)
{
    Dl_info self;
    char *path = NULL;
    void *library = NULL, *entry = NULL;
    join_run();
    if (dladdr((void *)&loaded, &self) &&
        asprintf(&path, "%.*s" CORE_LIBRARY, (int)(basename(self.dli_fname) - self.dli_fname),
                 self.dli_fname) >= 0)
        library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        entry = dlsym(library, CORE_ENTRY);
    if (!entry)
        fatal("cannot load the simulator: %s", dlerror());
    free(path);
    loaded = ((__typeof__(&hip_sim_core))entry)(&settings, &membership);
    at_quick_exit(finish_process);
}

const struct core *core(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded;
}

const struct core *core_if_loaded(void)
{
    return loaded;
}
