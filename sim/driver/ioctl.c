#include "driver/ioctl.h"

#include <errno.h>

#include "common/clock.h"
#include "common/util.h"
#include "machine/events.h"
#include "machine/memory.h"
#include "queues/queue.h"
#include "wave/observer.h"

#define APERTURE_LAST UINT32_MAX

static int get_version(struct kfd_ioctl_get_version_args *args)
{
    *args = (struct kfd_ioctl_get_version_args){.major_version = 1, .minor_version = 11};
    return 0;
}

static int get_apertures(struct kfd_ioctl_get_process_apertures_new_args *args)
{
    struct kfd_process_device_apertures *apertures = (void *)args->kfd_process_device_apertures_ptr;
    uint32_t count = MIN(args->num_of_nodes, machine.gpu_count);
    for (uint32_t i = 0; i < count; i++)
        apertures[i] = (struct kfd_process_device_apertures){
            .gpu_id = machine.gpus[i].id,
            .lds_base = SHARED_APERTURE,
            .lds_limit = SHARED_APERTURE + APERTURE_LAST,
            .scratch_base = PRIVATE_APERTURE,
            .scratch_limit = PRIVATE_APERTURE + APERTURE_LAST,
            .gpuvm_base = 16 << 20,
            .gpuvm_limit = (UINT64_C(1) << 47) - 1,
        };
    args->num_of_nodes = count ? count : machine.gpu_count;
    return 0;
}

static int get_clocks(struct kfd_ioctl_get_clock_counters_args *args)
{
    args->gpu_clock_counter = clock_gpu_ticks();
    args->cpu_clock_counter = args->system_clock_counter = clock_now();
    args->system_clock_freq = SECOND;
    return 0;
}

static int get_available_memory(struct kfd_ioctl_get_available_memory_args *args)
{
    const struct gpu *gpu = machine_find_gpu(args->gpu_id);
    if (!gpu)
        return EINVAL;
    args->available = memory_available(gpu);
    return 0;
}

/* A negative value only asks. The mode is the whole process's, so all GPUs must have it. */
static int set_xnack_mode(struct kfd_ioctl_set_xnack_mode_args *args)
{
    for (unsigned i = 0; i < machine.gpu_count && args->xnack_enabled > 0; i++)
        if (!target_has(&machine.gpus[i].target, RETRIES_PAGE_FAULTS))
            return EPERM;
    if (args->xnack_enabled >= 0)
        machine.xnack = args->xnack_enabled;
    args->xnack_enabled = machine.xnack;
    return 0;
}

/* The least with which the runtime's image library starts on gfx8. */
static int get_tile_config(struct kfd_ioctl_get_tile_config_args *args)
{
    enum {
        LINEAR_INDEX = 8,
        LINEAR_ALIGNED = 1 << 2
    };
    static const uint32_t tiles[32] = {[LINEAR_INDEX] = LINEAR_ALIGNED}, macro_tiles[16];
    args->num_tile_configs = MIN(args->num_tile_configs, LENGTH(tiles));
    args->num_macro_tile_configs = MIN(args->num_macro_tile_configs, LENGTH(macro_tiles));
    memcpy((void *)args->tile_config_ptr, tiles, args->num_tile_configs * sizeof *tiles);
    memcpy((void *)args->macro_tile_config_ptr, macro_tiles,
           args->num_macro_tile_configs * sizeof *macro_tiles);
    return 0;
}

/* Unmapping has arguments of the same layout. */
static int free_buffer(const struct kfd_ioctl_free_memory_of_gpu_args *args)
{
    NOTIFY_OBSERVERS(buffer_end, args->handle);
    return memory_free(args->handle);
}

static int set_mapped(struct kfd_ioctl_map_memory_to_gpu_args *args, bool mapped)
{
    int failure = memory_set_mapped(args->handle, (uint32_t *)args->device_ids_array_ptr,
                                    args->n_devices, mapped);
    args->n_success = failure ? 0 : args->n_devices;
    return failure;
}

static int create_queue(struct kfd_ioctl_create_queue_args *args)
{
    if (args->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL)
        return queue_create(&aql_queue, args);
    return args->queue_type == KFD_IOC_QUEUE_TYPE_SDMA ? queue_create(&sdma_queue, args) : EINVAL;
}

/* Only the number counts, since the arguments grow from one kernel version to the next. */
int driver_ioctl(unsigned long request, void *args)
{
    switch (_IOC_NR(request)) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
        return get_version(args);
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
        return get_apertures(args);
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS):
        return get_clocks(args);
    case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY):
        return get_available_memory(args);
    case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG):
        return get_tile_config(args);
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
        return set_xnack_mode(args);
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
        return memory_allocate(args);
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
        return free_buffer(args);
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
        return set_mapped(args, true);
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU):
        return set_mapped(args, false);
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
        return event_create(args);
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
        return event_destroy(((struct kfd_ioctl_destroy_event_args *)args)->event_id);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT):
        return event_raise(((struct kfd_ioctl_set_event_args *)args)->event_id);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
        return event_reset(((struct kfd_ioctl_reset_event_args *)args)->event_id);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
        queues_wake();
        return events_wait(args);
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
        return create_queue(args);
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
        return queue_destroy(((struct kfd_ioctl_destroy_queue_args *)args)->queue_id);
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
        ((struct kfd_ioctl_alloc_queue_gws_args *)args)->first_gws = 0;
        return 0;
    /* These tune hardware that is not modelled: caches, priorities, the trap handler. */
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
        return 0;
    default:
        return EINVAL;
    }
}
