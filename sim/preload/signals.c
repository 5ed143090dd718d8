/* Wraps the calls through which the host waits for the GPUs, or hears of their work. check/peeks.h
 * says why some do not tell all that they see. */
#include <hsa/hsa_ext_amd.h>
#include <sched.h>
#include <stdlib.h>

#include "check/order.h"
#include "common/clock.h"
#include "preload/preload.h"
#include "queues/signal.h"

/* HIP tries a short wait before it leaves the waiting to the GPU. */
#define LONGEST_PEEK (10 * MILLISECOND)

/* Set while the program itself asks whether work is complete. */
static _Thread_local bool program_asks;

static bool keeps_order(void)
{
    return checks_for(CHECK_RACES);
}

static hsa_status_t note_created(hsa_status_t status, const hsa_signal_t *signal)
{
    if (status == HSA_STATUS_SUCCESS && keeps_order())
        core()->order.add_signal(signal_value_address(*signal));
    return status;
}

EXPORT hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                      const hsa_agent_t *consumers, hsa_signal_t *signal)
{
    return note_created(RUNTIME(hsa_signal_create)(initial_value, num_consumers, consumers, signal),
                        signal);
}

EXPORT hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                          const hsa_agent_t *consumers, uint64_t attributes,
                                          hsa_signal_t *signal)
{
    return note_created(
        RUNTIME(hsa_amd_signal_create)(initial_value, num_consumers, consumers, attributes, signal),
        signal);
}

EXPORT hsa_status_t hsa_signal_destroy(hsa_signal_t signal)
{
    if (keeps_order())
        core()->order.remove_signal(signal_value_address(signal));
    return RUNTIME(hsa_signal_destroy)(signal);
}

static void note_change(hsa_signal_t signal)
{
    if (keeps_order())
        core()->order.use_signal(NULL, signal_value_address(signal), false);
}

EXPORT void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
    note_change(signal);
    RUNTIME(hsa_signal_store_screlease)(signal, value);
    core()->doorbell_rung();
    if (keeps_order() && ((const amd_signal_t *)signal.handle)->kind != AMD_SIGNAL_KIND_USER)
        core()->order.let_gpus_go_first();
}

EXPORT void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
    note_change(signal);
    RUNTIME(hsa_signal_store_relaxed)(signal, value);
}

/* This is how HIP lets a stream go on after a callback. */
EXPORT void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
    note_change(signal);
    RUNTIME(hsa_signal_subtract_relaxed)(signal, value);
}

/* Returns the value that the host is to see. A signal goes from 1 to 0 as its work completes. */
static hsa_signal_value_t show(hsa_signal_t signal, hsa_signal_value_t value, bool is_peek)
{
    if (!keeps_order() || (is_peek && value != 0))
        return value;
    uint64_t address = signal_value_address(signal);
    if (is_peek && !program_asks && !core()->order.peek_may_see_completion(address))
        return 1;
    core()->order.use_signal(NULL, address, true);
    return value;
}

EXPORT hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal)
{
    return show(signal, RUNTIME(hsa_signal_load_relaxed)(signal), true);
}

EXPORT hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t signal)
{
    return show(signal, RUNTIME(hsa_signal_load_scacquire)(signal), false);
}

EXPORT hsa_signal_value_t hsa_signal_wait_relaxed(hsa_signal_t signal,
                                                  hsa_signal_condition_t condition,
                                                  hsa_signal_value_t compare_value,
                                                  uint64_t timeout_hint,
                                                  hsa_wait_state_t wait_state_hint)
{
    return hsa_signal_wait_scacquire(signal, condition, compare_value, timeout_hint,
                                     wait_state_hint);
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
    hsa_signal_value_t value =
        RUNTIME(hsa_signal_wait_scacquire)(signal, condition, compare_value, left, wait_state_hint);
    return show(signal, value, timeout_hint <= LONGEST_PEEK);
}

struct handler {
    hsa_amd_signal_handler run;
    void *argument;
    hsa_signal_t signal;
    uint64_t ticket;
};

static bool run_handler(hsa_signal_value_t value, void *context)
{
    struct handler *handler = context;
    core()->order.hold_handler(signal_value_address(handler->signal), handler->ticket);
    show(handler->signal, value, false);
    bool stays = handler->run(value, handler->argument);
    if (!stays)
        free(handler);
    return stays;
}

EXPORT hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                                 hsa_signal_value_t value,
                                                 hsa_amd_signal_handler handler, void *arg)
{
    if (!keeps_order() || !handler)
        return RUNTIME(hsa_amd_signal_async_handler)(signal, cond, value, handler, arg);
    struct handler *wrapped = malloc(sizeof *wrapped);
    if (!wrapped)
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    *wrapped = (struct handler){handler, arg, signal, core()->order.handler_ticket()};
    /* One that runs a callback of the program's comes before the signal is complete. */
    if (cond != HSA_SIGNAL_CONDITION_LT || value != 1)
        core()->order.release_handlers();
    hsa_status_t status =
        RUNTIME(hsa_amd_signal_async_handler)(signal, cond, value, run_handler, wrapped);
    if (status != HSA_STATUS_SUCCESS)
        free(wrapped);
    return status;
}

/* The only sign that HIP gives when it waits for one of its handlers. */
EXPORT int sched_yield(void)
{
    const struct core *loaded = core_if_loaded();
    if (loaded)
        loaded->order.release_handlers();
    thread_yield();
    return 0;
}

static void begin_copy(struct dependencies *dependencies, uint64_t *addresses,
                       const hsa_signal_t *signals, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        addresses[i] = signal_value_address(signals[i]);
    *dependencies = (struct dependencies){.signals = addresses, .count = count};
    if (keeps_order())
        core()->order.begin_submission(dependencies);
}

static hsa_status_t end_copy(struct dependencies *dependencies, hsa_status_t status)
{
    if (keeps_order()) {
        core()->order.end_submission(dependencies);
        core()->order.let_gpus_go_first();
    }
    return status;
}

/* Makes a call that submits a copy after these signals. */
#define SUBMIT_AFTER(signals, count, call)                                                         \
    ({                                                                                             \
        struct dependencies dependencies;                                                          \
        uint64_t addresses[(count) + 1];                                                           \
        begin_copy(&dependencies, addresses, signals, (signals) ? (count) : 0);                    \
        end_copy(&dependencies, call);                                                             \
    })

EXPORT hsa_status_t hsa_amd_memory_async_copy(void *dst, hsa_agent_t dst_agent, const void *src,
                                              hsa_agent_t src_agent, size_t size,
                                              uint32_t num_dep_signals,
                                              const hsa_signal_t *dep_signals,
                                              hsa_signal_t completion_signal)
{
    return SUBMIT_AFTER(dep_signals, num_dep_signals,
                        RUNTIME(hsa_amd_memory_async_copy)(dst, dst_agent, src, src_agent, size,
                                                           num_dep_signals, dep_signals,
                                                           completion_signal));
}

EXPORT hsa_status_t hsa_amd_memory_async_copy_rect(
    const hsa_pitched_ptr_t *dst, const hsa_dim3_t *dst_offset, const hsa_pitched_ptr_t *src,
    const hsa_dim3_t *src_offset, const hsa_dim3_t *range, hsa_agent_t copy_agent,
    hsa_amd_copy_direction_t dir, uint32_t num_dep_signals, const hsa_signal_t *dep_signals,
    hsa_signal_t completion_signal)
{
    return SUBMIT_AFTER(dep_signals, num_dep_signals,
                        RUNTIME(hsa_amd_memory_async_copy_rect)(
                            dst, dst_offset, src, src_offset, range, copy_agent, dir,
                            num_dep_signals, dep_signals, completion_signal));
}

/* Older headers lack this function and the type of its engine, so it has another name here. */
hsa_status_t copy_on_engine(void *dst, hsa_agent_t dst_agent, const void *src,
                            hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                            const hsa_signal_t *dep_signals, hsa_signal_t completion_signal,
                            unsigned engine,
                            bool insists) __asm__("hsa_amd_memory_async_copy_on_engine");

static void *copy_on_engine_definition(const char *name)
{
    (void)name;
    return runtime_definition("hsa_amd_memory_async_copy_on_engine");
}

EXPORT hsa_status_t copy_on_engine(void *dst, hsa_agent_t dst_agent, const void *src,
                                   hsa_agent_t src_agent, size_t size, uint32_t num_dep_signals,
                                   const hsa_signal_t *dep_signals, hsa_signal_t completion_signal,
                                   unsigned engine, bool insists)
{
    return SUBMIT_AFTER(dep_signals, num_dep_signals,
                        HIDDEN(copy_on_engine_definition, copy_on_engine)(
                            dst, dst_agent, src, src_agent, size, num_dep_signals, dep_signals,
                            completion_signal, engine, insists));
}

/* Defines one of the calls with which a program asks HIP whether work is complete. */
#define QUERY(function, parameters, ...)                                                           \
    EXPORT int function parameters;                                                                \
    int function parameters                                                                        \
    {                                                                                              \
        program_asks = true;                                                                       \
        int error = HIP(function)(__VA_ARGS__);                                                    \
        program_asks = false;                                                                      \
        return error;                                                                              \
    }

QUERY(hipEventQuery, (void *event), event)
QUERY(hipStreamQuery, (void *stream), stream)
QUERY(hipStreamQuery_spt, (void *stream), stream)
QUERY(hipEventElapsedTime, (float *milliseconds, void *start, void *stop), milliseconds, start,
      stop)
