/* For launchers in .hip files. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include <stddef.h>

/* How many blocks cover `count` items. At least one, since an empty grid is an error. */
static inline unsigned blocks_for(size_t count, size_t per_block)
{
    return count == 0 ? 1 : (unsigned)((count - 1) / per_block + 1);
}

/* For a launcher of several kernels. On AMD, a launch can erase the error of the one before. */
#define RETURN_IF_ERROR(call)                                                                      \
    do {                                                                                           \
        hipError_t error = (call);                                                                 \
        if (error != hipSuccess)                                                                   \
            return error;                                                                          \
    } while (0)

#endif
