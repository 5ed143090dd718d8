/* Wraps the calls with which a program launches, allocates, frees and copies, each of which still
 * runs. HIP refuses a wrong one before the HSA runtime or the driver hears of it. The types are
 * spelled out, so that one library serves every version of HIP. */
#include "common/clock.h"
#include "common/hip_call.h"
#include "preload/preload.h"

enum {
    ERROR_NO_DEVICE = 100,
    HOST_MALLOC_COHERENT = 0x40000000,
    ADVICE_PREFERRED_LOCATION = 3,
    ADVICE_COARSE_GRAIN = 100,
};

typedef struct hip_dimensions dim3;

static _Thread_local unsigned depth; /* HIP calls some of these itself */
static _Thread_local bool is_in_stub;

const char *hipGetErrorName(int error);
int hipPeekAtLastError(void);

static void tell(struct hip_call *call)
{
    const struct core *loaded = core_if_loaded();
    call->has_no_result = is_in_stub && call->action == HIP_LAUNCH;
    is_in_stub = false;
    call->name_of_error = HIP(hipGetErrorName);
    call->last_error = HIP(hipPeekAtLastError);
    if (loaded)
        loaded->hip_called(call);
}

/* What follows the arguments fills in a struct hip_call, once `error` is known. */
#define WRAP_IF(condition, function, parameters, arguments, ...)                                   \
    EXPORT int function parameters;                                                                \
    int function parameters                                                                        \
    {                                                                                              \
        __typeof__(&function) real = HIP(function);                                                \
        if (!real)                                                                                 \
            return ERROR_NO_DEVICE;                                                                \
        if (!settings.check || depth || !(condition))                                              \
            return real arguments;                                                                 \
        uint64_t start_time = clock_now();                                                         \
        depth++;                                                                                   \
        int error = real arguments;                                                                \
        tell(&(struct hip_call){.name = #function,                                                 \
                                .error = error,                                                    \
                                .return_address = __builtin_return_address(0),                     \
                                .start_time = start_time,                                          \
                                __VA_ARGS__});                                                     \
        depth--;                                                                                   \
        return error;                                                                              \
    }

#define WRAP(...) WRAP_IF(true, __VA_ARGS__)

/* With -fgpu-default-stream=per-thread a program calls the second. */
#define WRAP_BOTH(function, ...) WRAP(function, __VA_ARGS__) WRAP(function##_spt, __VA_ARGS__)

#define RANGE(pointer, bytes)                                                                      \
    {                                                                                              \
        (uintptr_t)(pointer), bytes                                                                \
    }
#define ROWS(pitch, width, height) ((height) ? (pitch) * ((height)-1) + (width) : 0)

#define LAUNCHES .action = HIP_LAUNCH, .grid = grid, .block = block, .shared_bytes = shared
#define FILLS(bytes) .action = HIP_COPY, .range = RANGE(to, bytes)
#define COPIES FILLS(size), .source = RANGE(from, size)
#define COPIES_ROWS                                                                                \
    FILLS(ROWS(to_pitch, width, height)), .source = RANGE(from, ROWS(from_pitch, width, height))
#define ALLOCATES(bytes)                                                                           \
    .action = HIP_ALLOCATE, .range = RANGE(error || !result ? NULL : *result, error ? 0 : (bytes))
#define FREES .action = HIP_FREE, .range = RANGE(pointer, 0)
#define PLACES .action = HIP_PLACE, .range = RANGE(pointer, size)

/* The stub behind <<<...>>> calls this, and then hipLaunchKernel. */
EXPORT int __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void **stream);
int __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void **stream)
{
    is_in_stub = true;
    return HIP(__hipPopCallConfiguration)(grid, block, shared, stream);
}

EXPORT void __hipRegisterManagedVar(void *module, void **result, void *initial, const char *name,
                                    size_t size, unsigned alignment);
void __hipRegisterManagedVar(void *module, void **result, void *initial, const char *name,
                             size_t size, unsigned alignment)
{
    depth++;
    HIP(__hipRegisterManagedVar)(module, result, initial, name, size, alignment);
    depth--;
    if (settings.check)
        tell(&(struct hip_call){.action = HIP_DEFINE,
                                .name = __func__,
                                .range = RANGE(*result, size),
                                .memory = HIP_MANAGED});
}

/* clang-format off */
WRAP(hipGetLastError, (void), (), .action = HIP_READ_ERROR)
WRAP(hipExtGetLastError, (void), (), .action = HIP_READ_ERROR)
WRAP(hipPeekAtLastError, (void), (), .action = HIP_READ_ERROR)
WRAP(hipDeviceReset, (void), (), .action = HIP_RESET)

WRAP_BOTH(hipLaunchKernel,
          (const void *kernel, dim3 grid, dim3 block, void **values, size_t shared, void *stream),
          (kernel, grid, block, values, shared, stream), LAUNCHES)
WRAP_BOTH(hipLaunchCooperativeKernel,
          (const void *kernel, dim3 grid, dim3 block, void **values, unsigned shared, void *stream),
          (kernel, grid, block, values, shared, stream), LAUNCHES)
WRAP(hipExtLaunchKernel,
     (const void *kernel, dim3 grid, dim3 block, void **values, size_t shared, void *stream,
      void *start, void *stop, int flags),
     (kernel, grid, block, values, shared, stream, start, stop, flags), LAUNCHES)
WRAP(hipModuleLaunchKernel,
     (void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y,
      unsigned z, unsigned shared, void *stream, void **values, void **extra),
     (kernel, grid_x, grid_y, grid_z, x, y, z, shared, stream, values, extra),
     .action = HIP_LAUNCH, .grid = {grid_x, grid_y, grid_z}, .block = {x, y, z},
     .shared_bytes = shared)

WRAP(hipMalloc, (void **result, size_t size), (result, size), ALLOCATES(size))
WRAP(hipMallocHost, (void **result, size_t size), (result, size), ALLOCATES(size),
     .memory = HIP_PINNED)
WRAP(hipMemAllocHost, (void **result, size_t size), (result, size), ALLOCATES(size),
     .memory = HIP_PINNED)
WRAP(hipHostMalloc, (void **result, size_t size, unsigned flags), (result, size, flags),
     ALLOCATES(size), .memory = HIP_PINNED, .is_coherent = flags & HOST_MALLOC_COHERENT)
WRAP(hipHostAlloc, (void **result, size_t size, unsigned flags), (result, size, flags),
     ALLOCATES(size), .memory = HIP_PINNED, .is_coherent = flags & HOST_MALLOC_COHERENT)
WRAP(hipExtMallocWithFlags, (void **result, size_t size, unsigned flags), (result, size, flags),
     ALLOCATES(size))
WRAP(hipMallocManaged, (void **result, size_t size, unsigned flags), (result, size, flags),
     ALLOCATES(size), .memory = HIP_MANAGED)
WRAP(hipMallocPitch, (void **result, size_t *pitch, size_t width, size_t height),
     (result, pitch, width, height), ALLOCATES(pitch ? *pitch * height : 0))
WRAP(hipMallocAsync, (void **result, size_t size, void *stream), (result, size, stream),
     ALLOCATES(size), .memory = HIP_POOLED)
WRAP(hipMallocFromPoolAsync, (void **result, size_t size, void *pool, void *stream),
     (result, size, pool, stream), ALLOCATES(size), .memory = HIP_POOLED)

WRAP(hipFree, (void *pointer), (pointer), FREES)
WRAP(hipHostFree, (void *pointer), (pointer), FREES)
WRAP(hipFreeHost, (void *pointer), (pointer), FREES)
WRAP(hipFreeAsync, (void *pointer, void *stream), (pointer, stream), FREES)

WRAP_IF(advice == ADVICE_COARSE_GRAIN || advice == ADVICE_PREFERRED_LOCATION, hipMemAdvise,
        (const void *pointer, size_t size, int advice, int device),
        (pointer, size, advice, device), PLACES)
WRAP_IF(device >= 0, hipMemPrefetchAsync,
        (const void *pointer, size_t size, int device, void *stream),
        (pointer, size, device, stream), PLACES)

WRAP_BOTH(hipMemcpy, (void *to, const void *from, size_t size, int kind), (to, from, size, kind),
          COPIES)
WRAP_BOTH(hipMemcpyAsync, (void *to, const void *from, size_t size, int kind, void *stream),
          (to, from, size, kind, stream), COPIES)
WRAP(hipMemcpyWithStream, (void *to, const void *from, size_t size, int kind, void *stream),
     (to, from, size, kind, stream), COPIES)
WRAP(hipMemcpyPeer, (void *to, int to_gpu, const void *from, int from_gpu, size_t size),
     (to, to_gpu, from, from_gpu, size), COPIES)
WRAP(hipMemcpyPeerAsync,
     (void *to, int to_gpu, const void *from, int from_gpu, size_t size, void *stream),
     (to, to_gpu, from, from_gpu, size, stream), COPIES)

#define WRAP_DIRECTED_COPY(function)                                                               \
    WRAP(function, (void *to, const void *from, size_t size), (to, from, size), COPIES)            \
    WRAP(function##Async, (void *to, const void *from, size_t size, void *stream),                 \
         (to, from, size, stream), COPIES)
WRAP_DIRECTED_COPY(hipMemcpyHtoD)
WRAP_DIRECTED_COPY(hipMemcpyDtoH)
WRAP_DIRECTED_COPY(hipMemcpyDtoD)

#define WRAP_SYMBOL_COPY(function, ...)                                                            \
    WRAP_BOTH(function, (void *to, const void *from, size_t size, size_t offset, int kind),        \
              (to, from, size, offset, kind), __VA_ARGS__)                                         \
    WRAP_BOTH(function##Async,                                                                     \
              (void *to, const void *from, size_t size, size_t offset, int kind, void *stream),    \
              (to, from, size, offset, kind, stream), __VA_ARGS__)
WRAP_SYMBOL_COPY(hipMemcpyToSymbol, .action = HIP_COPY, .source = RANGE(from, size))
WRAP_SYMBOL_COPY(hipMemcpyFromSymbol, FILLS(size))

WRAP_BOTH(hipMemcpy2D,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
           size_t height, int kind),
          (to, to_pitch, from, from_pitch, width, height, kind), COPIES_ROWS)
WRAP_BOTH(hipMemcpy2DAsync,
          (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
           size_t height, int kind, void *stream),
          (to, to_pitch, from, from_pitch, width, height, kind, stream), COPIES_ROWS)

WRAP_BOTH(hipMemset, (void *to, int value, size_t size), (to, value, size), FILLS(size))
WRAP_BOTH(hipMemsetAsync, (void *to, int value, size_t size, void *stream),
          (to, value, size, stream), FILLS(size))
WRAP_BOTH(hipMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
          (to, pitch, value, width, height), FILLS(ROWS(pitch, width, height)))
WRAP_BOTH(hipMemset2DAsync,
          (void *to, size_t pitch, int value, size_t width, size_t height, void *stream),
          (to, pitch, value, width, height, stream), FILLS(ROWS(pitch, width, height)))

#define WRAP_TYPED_FILL(function, type)                                                            \
    WRAP(function, (void *to, type value, size_t count), (to, value, count),                       \
         FILLS(count * sizeof value))                                                              \
    WRAP(function##Async, (void *to, type value, size_t count, void *stream),                      \
         (to, value, count, stream), FILLS(count * sizeof value))
WRAP_TYPED_FILL(hipMemsetD8, uint8_t)
WRAP_TYPED_FILL(hipMemsetD16, uint16_t)
WRAP_TYPED_FILL(hipMemsetD32, int32_t)
/* clang-format on */
