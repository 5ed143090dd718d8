#ifndef SIM_PRELOAD_H
#define SIM_PRELOAD_H

#include <dlfcn.h>

#include "common/util.h"
#include "driver/entry.h"

/* Loads the core library on first use. */
const struct core *core(void);
const struct core *core_if_loaded(void);

void join_run(void);
void finish_process(void);

enum {
    KFD_NODE = FIRST_RENDER_MINOR - 1,
};

/* Opens a simulated device node: KFD_NODE, or the minor of a render node. */
int device_open(int minor, int flags);

/* Which of those a descriptor is, if it is one. */
int device_minor(int descriptor);

/* The definition that one of ours hides, looked up once for each place of use. */
#define HIDDEN(lookup, function)                                                                   \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = lookup(#function);                                                             \
        (__typeof__(&(function)))found;                                                            \
    })

static inline void *next_definition(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

#define NEXT(function) HIDDEN(next_definition, function)

/* RTLD_NEXT would miss a runtime that was loaded by dlopen. */
static inline void *runtime_definition(const char *name)
{
    return dlsym(dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
}

#define RUNTIME(function) HIDDEN(runtime_definition, function)

void *hip_definition(const char *name);

#define HIP(function) HIDDEN(hip_definition, function)

#endif
