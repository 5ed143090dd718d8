#include "driver/entry.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "check/host_races/claims.h"
#include "check/host_races/watch.h"
#include "check/order.h"
#include "check/peeks.h"
#include "common/util.h"
#include "driver/ending.h"
#include "driver/ioctl.h"
#include "driver/pools.h"
#include "driver/topology.h"
#include "machine/program.h"
#include "queues/packet_sites.h"
#include "queues/signal.h"
#include "report/symbols.h"
#include "wave/observer.h"

static pid_t user;

/* Not when the core is loaded: a shell does that just to look for /dev/kfd, and may then fork. */
static void start_using_gpus(void)
{
    user = getpid();
    if (settings.check && !membership.run)
        announce(
            REMARK,
            "hip-sim: this process has lost touch with the hip-sim command, so only its own exit status will show a finding\n");
    for (unsigned i = 0; i < machine.gpu_count; i += settings.count)
        program_hint_at_missing_code(&machine.gpus[i].target);
    observers_install();
    ending_prepare();
}

/* The queues' threads do not survive a fork. ROCm does not either. */
static int serve_ioctl(unsigned long request, void *arguments)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_using_gpus);
    return user == getpid() ? driver_ioctl(request, arguments) : EBADF;
}

static const struct gpu *gpu_of(int render_minor)
{
    unsigned index = (unsigned)render_minor - FIRST_RENDER_MINOR;
    return index < machine.gpu_count ? &machine.gpus[index] : NULL;
}

static void note_allocation(void *pointer, size_t size)
{
    if (settings.check)
        memory_note_host_site((uintptr_t)pointer, host_site_here(), false);
    NOTIFY_OBSERVERS(allocation, pointer, size);
}

static bool note_free(void *pointer, release_function *release)
{
    if (settings.check)
        memory_note_host_site((uintptr_t)pointer, host_site_here(), true);
    return observe_free(pointer, release);
}

static void let_gpus_go_first(void)
{
    if (!has_regions())
        return;
    forget_polls();
    queues_settle(launch_waits, launch_may_wait);
}

static bool is_freed(const void *pointer)
{
    struct allocation allocation;
    return memory_allocation_at((uintptr_t)pointer, &allocation) && allocation.freed;
}

static void note_hip_call(const struct hip_call *call)
{
    if (call->memory == HIP_POOLED && checks_for(CHECK_BOUNDS))
        fit_pool_block(call->range);
    NOTIFY_OBSERVERS(hip_call, call);
}

EXPORT const struct core *hip_sim_core(const struct settings *wanted,
                                       const struct membership *joined)
{
    static const struct core core = {
        .gpu = gpu_of,
        .topology_read = topology_read,
        .topology_entry = topology_entry,
        .ioctl = serve_ioctl,
        .map = memory_map_for_program,
        .drain = ending_drain,
        .finish = ending_finish,
        .allocates_with_pitch = program_allocates_with_pitch,
        .code_loaded = note_newest_code_object,
        .packets_claimed = packet_sites_note,
        .doorbell_rung = queues_wake,
        .await_signal = signal_await_on_host,
        .allocated = note_allocation,
        .keeps_freed = note_free,
        .is_freed = is_freed,
        .hip_called = note_hip_call,
        .order = {order_add_signal, order_remove_signal, observe_signal, order_begin_submission,
                  order_end_submission, peek_may_see_completion, handler_ticket, hold_handler,
                  release_handlers, let_gpus_go_first},
    };
    settings = *wanted;
    membership = *joined;
    machine_configure();
    return &core;
}
