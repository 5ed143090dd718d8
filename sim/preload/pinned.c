/* Wraps the calls with which a program allocates pinned and managed memory. Below HIP, those look
 * like the allocations that it makes for itself. */
#include "preload/preload.h"

enum {
    HOST_MALLOC_COHERENT = 0x40000000,
};

/* Defines one, which has the parameters `pointer` and `size`. */
#define ALLOCATOR(function, parameters, is_for_polling, ...)                                       \
    EXPORT int function parameters;                                                                \
    int function parameters                                                                        \
    {                                                                                              \
        int error = HIP(function)(__VA_ARGS__);                                                    \
        if (!error && pointer && checks_for(CHECK_RACES))                                          \
            core()->order.add_region((uintptr_t)*pointer, size, is_for_polling);                   \
        return error;                                                                              \
    }

/* clang-format off */
ALLOCATOR(hipHostMalloc, (void **pointer, size_t size, unsigned flags),
          flags & HOST_MALLOC_COHERENT, pointer, size, flags)
ALLOCATOR(hipHostAlloc, (void **pointer, size_t size, unsigned flags),
          flags & HOST_MALLOC_COHERENT, pointer, size, flags)
ALLOCATOR(hipMallocHost, (void **pointer, size_t size), false, pointer, size)
ALLOCATOR(hipMemAllocHost, (void **pointer, size_t size), false, pointer, size)
ALLOCATOR(hipMallocManaged, (void **pointer, size_t size, unsigned flags),
          false, pointer, size, flags)
/* clang-format on */
