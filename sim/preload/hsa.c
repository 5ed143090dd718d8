/* Wraps a few calls from HIP to the HSA runtime, each of which still runs. They carry what the
 * driver's interface does not: the exact size of an allocation, that the GPU has no images, and
 * that the host is to keep off its memory. */
#include <hsa/hsa_ext_amd.h>
#include <pthread.h>

#include "preload/preload.h"

/* The program may have cleaned its environment. */
EXPORT hsa_status_t hsa_init(void)
{
    join_run();
    if (settings.check)
        separate_allocations();
    if (checks_for(CHECK_RACES))
        separate_views();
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

/* Told of a large BAR, HIP would do small copies to and from device memory with the CPU, where no
 * checker sees them. The driver still shows one, since peer access needs it. */
EXPORT hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
                                                       hsa_amd_memory_pool_t memory_pool,
                                                       hsa_amd_agent_memory_pool_info_t attribute,
                                                       void *value)
{
    hsa_status_t status =
        RUNTIME(hsa_amd_agent_memory_pool_get_info)(agent, memory_pool, attribute, value);
    hsa_amd_memory_pool_access_t *access = value;
    hsa_device_type_t type;
    if (settings.check && status == HSA_STATUS_SUCCESS &&
        attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS &&
        *access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT &&
        hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type) == HSA_STATUS_SUCCESS &&
        type == HSA_DEVICE_TYPE_CPU)
        *access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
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

EXPORT hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char *options)
{
    /* The core looks at the end of the runtime's list, so no other load may come between. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    __typeof__(&hsa_executable_freeze) freeze = RUNTIME(hsa_executable_freeze);
    if (!settings.check)
        return freeze(executable, options);
    pthread_mutex_lock(&lock);
    hsa_status_t status = freeze(executable, options);
    if (status == HSA_STATUS_SUCCESS)
        core()->code_loaded();
    pthread_mutex_unlock(&lock);
    return status;
}

EXPORT uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t *queue, uint64_t value)
{
    uint64_t first = RUNTIME(hsa_queue_add_write_index_screlease)(queue, value);
    if (settings.check)
        core()->packets_claimed(queue, first, value);
    return first;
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

/* HIP would take an allocation that the core keeps for one that is still the program's. */
EXPORT hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                         void *(*alloc)(size_t), uint32_t *num_agents_accessible,
                                         hsa_agent_t **accessible)
{
    hsa_status_t status =
        RUNTIME(hsa_amd_pointer_info)(ptr, info, alloc, num_agents_accessible, accessible);
    if (settings.check && status == HSA_STATUS_SUCCESS && core()->is_freed(ptr))
        info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
    return status;
}
