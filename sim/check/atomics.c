/* Finds atomics that a GPU drops without a sign, by ROCm's "Hardware atomics operation support".
 *
 * Fine-grained memory is not cached, so atomics on it must travel to where it lies. Some targets
 * can send no floating-point atomic, and PCIe carries only integer additions, exchanges and
 * comparisons. Every simulated GPU but an APU is on PCIe. */
#include "common/hip_call.h"
#include "report/finding.h"
#include "wave/observer.h"

/* The allocation that was looked up last. */
struct state {
    struct allocation allocation;
    unsigned memory_generation;
};

static bool is_wanted(void)
{
    return checks_for(CHECK_ATOMICS);
}

static const struct allocation *allocation_at(struct state *state, uint64_t address)
{
    struct allocation *known = &state->allocation;
    unsigned generation = memory_generation;
    if (address - known->start < known->size && state->memory_generation == generation)
        return known;
    state->memory_generation = generation;
    return memory_allocation_at(address, known) ? known : NULL;
}

static bool is_across_pcie(const struct gpu *gpu, const struct allocation *allocation)
{
    static const char apus[] = "gfx902 gfx909 gfx90c gfx1013 gfx1033 gfx1035 gfx1036 gfx1103 "
                               "gfx1150 gfx1151 gfx1152 gfx1153";
    return allocation->home ? allocation->home != gpu : !names_include(apus, gpu->target.name);
}

static void report_dropped(const struct wave *wave, const struct access *access, uint64_t lane,
                           const struct allocation *allocation)
{
    const char *target = wave->group->kernel->gpu->target.name;
    struct finding finding = {.check = CHECK_ATOMICS,
                              .site = SITE(wave, access->pc, (int)lane),
                              .has_address = true,
                              .space = GLOBAL,
                              .address = access_address(access, lane)};
    if (access->type->is_float_atomic) {
        finding.cure = "use memory from hipMalloc, or a loop of atomicCAS, which is what atomicAdd "
                       "becomes with -mno-unsafe-fp-atomics";
        report_finding(&finding,
                       "dropped atomic: %s ignores a floating-point atomic of %u bytes in "
                       "fine-grained %s memory",
                       target, access->bytes, allocation->kind);
    } else {
        finding.cure = "use memory from hipMalloc, or a loop of atomicCAS";
        report_finding(&finding,
                       "dropped atomic: PCIe cannot carry this atomic of %u bytes from %s to "
                       "fine-grained %s memory",
                       access->bytes, target, allocation->home ? "peer" : "host");
    }
}

static void check_atomic(void *state, struct wave *wave, const struct access *access)
{
    const struct access_type *type = access->type;
    if (type->direction != ATOMIC || type->atomic_kind != ATOMIC_UPDATE || type->is_integer_add)
        return;
    const struct gpu *gpu = wave->group->kernel->gpu;
    if (!target_has(&gpu->target, CACHED_ATOMICS_ONLY))
        return;

    FOR_LANES_IN (access->lanes, lane) {
        const struct allocation *allocation = allocation_at(state, access_address(access, lane));
        if (allocation && allocation->is_fine_grained && !allocation->freed &&
            (type->is_float_atomic || is_across_pcie(gpu, allocation))) {
            report_dropped(wave, access, lane, allocation);
            return;
        }
    }
}

/* Where pages can migrate, HIP makes managed memory fine-grained until the program says otherwise.
 * Here they cannot, and it falls back on other memory. With XNACK, pages follow the GPU. */
static void follow_managed_memory(const struct hip_call *call)
{
    if (call->action == HIP_ALLOCATE && call->memory == HIP_MANAGED)
        memory_set_fine_grained(call->range.address, !machine.xnack);
    else if (call->action == HIP_PLACE)
        memory_set_fine_grained(call->range.address, false);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct state),
    .access = check_atomic,
    .spaces = 1 << GLOBAL,
    .hip_call = follow_managed_memory,
};
