/* Wraps a few calls from HIP to the HSA runtime, each of which still runs. They carry what the
 * driver's interface does not: the exact size of an allocation, that a doorbell was rung, that a
 * host thread is only waiting, and that the GPU has no images. */
#include <hsa/hsa_ext_amd.h>

#include "preload/preload.h"

/* RTLD_NEXT would miss a runtime that was loaded by dlopen. */
static void *runtime_definition(const char *name)
{
    return dlsym(dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
}

#define RUNTIME(function) HIDDEN(runtime_definition, function)

/* The program may have cleaned its environment. */
EXPORT hsa_status_t hsa_init(void)
{
    join_run();
    if (settings.check)
        separate_allocations();
    return RUNTIME(hsa_init)();
}

/* Images are not simulated, and programs that hear so can skip. But HIP refuses hipMallocPitch on a
 * GPU without images, so a program that calls it has to be told otherwise. */
EXPORT hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value)
{
    hsa_status_t status = RUNTIME(hsa_agent_get_info)(agent, attribute, value);
    if (status == HSA_STATUS_SUCCESS && attribute == HSA_AGENT_INFO_EXTENSIONS &&
        !core()->allocates_with_pitch())
        *(uint8_t *)value &= (uint8_t) ~(1U << HSA_EXTENSION_IMAGES);
    return status;
}

EXPORT hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size,
                                                 uint32_t flags, void **ptr)
{
    hsa_status_t status = RUNTIME(hsa_amd_memory_pool_allocate)(memory_pool, size, flags, ptr);
    if (status == HSA_STATUS_SUCCESS)
        core()->allocated(*ptr, size);
    return status;
}

static void release(void *pointer)
{
    RUNTIME(hsa_amd_memory_pool_free)(pointer);
}

EXPORT hsa_status_t hsa_amd_memory_pool_free(void *ptr)
{
    return core()->keeps_freed(ptr, release) ? HSA_STATUS_SUCCESS
                                             : RUNTIME(hsa_amd_memory_pool_free)(ptr);
}

EXPORT void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
    RUNTIME(hsa_signal_store_screlease)(signal, value);
    core()->doorbell_rung();
}

/* The runtime would spin on a core that the simulated GPU needs. Its timeouts count ticks of the
 * system clock, which our driver runs at 1 GHz. */
EXPORT hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal,
                                                    hsa_signal_condition_t condition,
                                                    hsa_signal_value_t compare_value,
                                                    uint64_t timeout_hint,
                                                    hsa_wait_state_t wait_state_hint)
{
    uint64_t left = core()->await_signal(signal, condition, compare_value, timeout_hint);
    return RUNTIME(hsa_signal_wait_scacquire)(signal, condition, compare_value, left,
                                              wait_state_hint);
}
