/* Atomics in fine-grained memory. Their twins are in coarse-grained memory. */
#include "twins.h"

/* In assembly, since which atomics a compiler turns into loops depends on its version. */
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__GFX11__) ||     \
    defined(__GFX12__)
#define FLOAT_ATOMIC "global_atomic_add_f32"
#elif defined(__gfx1010__) || defined(__gfx1030__)
#define FLOAT_ATOMIC "global_atomic_fmax"
#endif

template <int PLACE> __global__ void update_float(float *cell)
{
#ifdef FLOAT_ATOMIC
    asm volatile(FLOAT_ATOMIC " %0, %1, off" : : "v"(cell), "v"(1.0F) : "memory");
#else
    (void)cell;
#endif
}

template <typename T> __global__ void update_integer(T *cell)
{
#if defined(__gfx801__) || defined(__gfx802__) || defined(__gfx803__)
    (void)cell;
#else
    if constexpr (sizeof(T) == 4)
        asm volatile("global_atomic_or %0, %1, off" : : "v"(cell), "v"(T(1)) : "memory");
    else
        asm volatile("global_atomic_smax_x2 %0, %1, off" : : "v"(cell), "v"(T(1)) : "memory");
#endif
}

__global__ void update_as_pcie_can(unsigned *cells)
{
    atomicAdd(cells, 1U);
    atomicExch(cells + 1, atomicCAS(cells + 2, 0U, 1U));
}

template <typename T> static T *zeroed(void *memory)
{
    check(hipMemset(memory, 0, 16));
    check(hipDeviceSynchronize());
    return static_cast<T *>(memory);
}

static void drop_atomics(bool bug)
{
    void *coherent, *host, *fine, *device, *managed;
    check(hipHostMalloc(&coherent, 16, hipHostMallocCoherent));
    check(hipHostMalloc(&host, 16, bug ? hipHostMallocCoherent : hipHostMallocNonCoherent));
    check(hipExtMallocWithFlags(&fine, 16, hipDeviceMallocFinegrained));
    check(hipExtMallocWithFlags(&device, 16, bug ? hipDeviceMallocFinegrained : 0));
    check(hipMallocManaged(&managed, 16));
    if (!bug) /* which a runtime may refuse, if it cannot migrate pages */
        (void)hipMemAdvise(managed, 16, hipMemAdviseSetCoarseGrain, 0);

    update_float<0><<<1, 1>>>(zeroed<float>(host));
    update_float<1><<<1, 1>>>(zeroed<float>(device));
    update_integer<<<1, THREADS>>>(zeroed<int>(host));
    update_integer<<<1, THREADS>>>(zeroed<long>(managed));
    update_integer<<<1, THREADS>>>(zeroed<unsigned>(fine));
    update_as_pcie_can<<<1, 1>>>(zeroed<unsigned>(coherent));
}
