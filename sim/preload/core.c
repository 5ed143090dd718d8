/* Loads the core library, which lies beside this one. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/settings.h"
#include "preload/preload.h"

static const struct core *loaded;

static void load(void)
{
    Dl_info self;
    char *path = NULL;
    void *library = NULL, *entry = NULL;
    if (dladdr(&loaded, &self) &&
        asprintf(&path, "%.*s" CORE_LIBRARY, (int)(basename(self.dli_fname) - self.dli_fname),
                 self.dli_fname) >= 0)
        library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        entry = dlsym(library, CORE_ENTRY);
    if (!entry) {
        fprintf(stderr, "hip-sim: cannot load the simulator: %s\n", dlerror());
        _exit(EXIT_CANNOT_SIMULATE);
    }
    free(path);
    loaded = ((__typeof__(&hip_sim_core))entry)();
}

const struct core *core(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded;
}
