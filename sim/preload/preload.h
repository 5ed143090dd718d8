#ifndef SIM_PRELOAD_H
#define SIM_PRELOAD_H

#include <dlfcn.h>

#include "common/util.h"
#include "driver/entry.h"

/* Loads the core library on first use. */
const struct core *core(void);

/* Opens a simulated device node. A negative minor means /dev/kfd. */
int device_open(int render_minor, int flags);

/* The render minor behind a descriptor from device_open. */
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

#endif
