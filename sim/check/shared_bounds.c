/* Accesses outside a block's shared memory. A GPU drops them in silence. */
#include "report/finding.h"
#include "wave/observer.h"

VECTORISED static void check_access(void *state, struct wave *wave, const struct access *access)
{
    (void)state;
    uint32_t size = wave->group->kernel->shared_bytes, highest = 0;
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE)
        for (size_t i = 0; i < HALF_WAVE; i++)
            highest = MAX(highest, access->low[first + i]);
    if ((uint64_t)highest + access->bytes <= size)
        return;

    FOR_LANES_IN (access->lanes, lane) {
        uint32_t address = access->low[lane];
        if ((uint64_t)address + access->bytes > size) {
            report_finding(
                &(struct finding){
                    .check = CHECK_BOUNDS,
                    .site = SITE(wave, access->pc, (int)lane),
                    .has_address = true,
                    .space = SHARED,
                    .address = address,
                    .cure = "check the index, and the size of dynamic shared memory in the launch"},
                "out of bounds: %s of %u bytes at offset %d of %u bytes of shared memory",
                access_verb(access->type), access->bytes, (int32_t)address, size);
            return;
        }
    }
}

static bool is_wanted(void)
{
    return checks_for(CHECK_BOUNDS);
}

OBSERVER = {.is_wanted = is_wanted, .access = check_access, .spaces = 1 << SHARED};
