#include "check/undefined/origin.h"

#include <stdlib.h>

#include "report/finding.h"

static bool is_alike(const struct origin *a, const struct origin *b)
{
    return a->site.pc == b->site.pc && a->store.pc == b->store.pc && a->space == b->space &&
           a->address >> 32 == b->address >> 32 && a->is_harmless == b->is_harmless;
}

uint16_t origin_number(struct origins *origins, const struct origin *origin)
{
    for (unsigned number = origins->count; number > 0; number--)
        if (is_alike(&origins->each[number - 1], origin) || number == UINT16_MAX)
            return (uint16_t)number;
    if (origins->count == origins->capacity) {
        origins->capacity = 2 * origins->capacity + 16;
        origins->each = must(reallocarray(origins->each, origins->capacity, sizeof *origin));
    }
    origins->each[origins->count++] = *origin;
    return (uint16_t)origins->count;
}

struct origin origin_of_tag(const struct origins *origins, const struct group *group,
                            struct tag tag)
{
    struct origin origin = origins->each[tag.number - 1];
    /* One that came through global memory is of another group, and complete. */
    if (!origin.store.pc) {
        origin.site = site_of_thread(group, tag.thread, origin.site.pc);
        origin.address = join_words(tag.address, (uint32_t)(origin.address >> 32));
    }
    return origin;
}

static void describe_address(char *text, size_t size, const struct origin *origin)
{
    struct allocation allocation;
    if (origin->space != GLOBAL)
        snprintf(text, size, "offset %ju of %s memory", (uintmax_t)origin->address,
                 origin->space == SHARED ? "shared" : "private");
    else if (memory_allocation_at(origin->address, &allocation))
        snprintf(text, size, "offset %ju of the %s allocation of %ju bytes",
                 (uintmax_t)(origin->address - allocation.start), allocation.kind,
                 (uintmax_t)allocation.size);
    else
        snprintf(text, size, "0x%jx in global memory", (uintmax_t)origin->address);
}

void report_use(enum use use, const struct site *site, const struct origin *origin)
{
    static const char *const uses[] = {
        [USE_ADDRESS] = "decides an address",
        [USE_BRANCH] = "decides a branch",
        [USE_HOST_MEMORY] = "is stored in the host's memory",
        [USE_COPY_TO_HOST] = "is stored, and then copied to the host",
    };
    static const char *const cures[SPACES] = {
        [GLOBAL] = "hipMalloc does not clear memory: fill it first, as with hipMemset",
        [SHARED] = "shared memory is not cleared: write each element, and call __syncthreads, "
                   "before it is read",
        [PRIVATE] = "give the local variable a value where it is declared",
    };
    struct finding finding = {.check = CHECK_UNDEFINED, .site = site, .other_site = &origin->site};
    if (origin->bytes == 0) {
        finding.other_role = "shuffled";
        finding.cure = "let the whole wave take part in the shuffle, or do not use what it gives "
                       "for a lane that does not";
        report_finding(&finding,
                       "an undefined value %s\n    it comes from a shuffle of an inactive lane",
                       uses[use]);
        return;
    }

    char where[128];
    describe_address(where, sizeof where, origin);
    finding.other_role = "read";
    finding.has_address = finding.is_address_of_other = true;
    finding.space = origin->space;
    finding.address = origin->address;
    finding.cure = cures[origin->space];
    report_finding(&finding,
                   "an undefined value %s\n    it comes from %s, which nothing has written",
                   uses[use], where);
}
