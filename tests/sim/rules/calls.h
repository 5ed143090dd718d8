/* Wrong calls to HIP whose results are thrown away, and the same calls made on purpose. */
#include "twins.h"

enum {
    BYTES = 100,
};

__device__ char variable[BYTES];

__global__ void __launch_bounds__(THREADS) do_nothing()
{
}

/* Out of line, so that a result has to be followed through a return. */
__attribute__((noinline)) static hipError_t release(void *pointer)
{
    return hipFree(pointer);
}

static void expect_error(hipError_t error)
{
    check(error == hipSuccess ? hipErrorUnknown : hipSuccess);
}

static void launch_carelessly(bool bug)
{
    do_nothing<<<1, THREADS + bug>>>(); /* bug: calls */
    check(hipDeviceSynchronize());
    (void)hipLaunchKernel((const void *)do_nothing, 1, bug ? 2048 : 1, nullptr, 0, nullptr);
}

static void free_carelessly(bool bug)
{
    char *twice = allocate<char>(BYTES), *inner = allocate<char>(BYTES), own[1];
    check(hipFree(twice));
    (void)hipFree(bug ? twice : nullptr); /* bug: calls */
    (void)release(bug ? own : nullptr);   /* bug: calls */
    (void)hipFree(inner + bug);           /* bug: calls */
}

static void copy_carelessly(bool bug)
{
    static char host[2 * BYTES];
    char *device = allocate_zeros<char>(BYTES), *pinned = allocate_pinned<char>(BYTES);
    (void)hipMemcpy(device, host, BYTES + bug, hipMemcpyHostToDevice);           /* bug: calls */
    (void)hipMemcpyAsync(host, device + bug, BYTES, hipMemcpyDefault);           /* bug: calls */
    (void)hipMemset(pinned, 0, BYTES + bug);                                     /* bug: calls */
    (void)hipMemsetD32(hipDeviceptr_t(device), 0, BYTES / 4 + bug);              /* bug: calls */
    (void)hipMemcpyToSymbol(HIP_SYMBOL(variable), host, BYTES, bug ? BYTES : 0); /* bug: calls */
}

static void provoke_errors()
{
    char *device = allocate<char>(BYTES);
    do_nothing<<<1, 2048>>>();
    expect_error(hipPeekAtLastError());
    expect_error(hipLaunchKernel((const void *)do_nothing, 1, 2048, nullptr, 0, nullptr));
    expect_error(hipMemset(device, 0, BYTES + 1));
    (void)hipMemset(device, 0, BYTES + 1);
    expect_error(hipGetLastError());
    check(hipFree(device));
    expect_error(release(device));
    (void)hipGetLastError();
}

static void misuse_hip(bool bug)
{
    provoke_errors();
    free_carelessly(bug);
    copy_carelessly(bug);
    launch_carelessly(bug);
}

static void leak(bool bug)
{
    void *device, *pinned;
    check(hipMalloc(&device, BYTES));
    check(hipHostMalloc(&pinned, 2 * BYTES));
    if (!bug) {
        check(hipFree(device));
        check(hipHostFree(pinned));
    }
}

/* The program sees the error, and can only fail. */
static void give_up(bool bug)
{
    char *device = allocate<char>(BYTES);
    check(hipFree(device));
    check(hipFree(bug ? device : nullptr));
}
