#include "report/fault.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    NEAR_NULL = 1 << 20,
    NEAR_START = 4096,
    WIDEST_ELEMENT = 16,
};

struct diagnosis {
    const char *problem, *cure;
    char remark[128]; /* a line, with the break before it */
};

static void diagnose_near(struct diagnosis *diagnosis, const struct allocation *allocation,
                          uint64_t offset, uint64_t size)
{
    if (allocation->freed) {
        diagnosis->problem = "use after free";
        diagnosis->cure = "free the memory only after the last launch that uses it";
    } else if (offset >= allocation->size || size > allocation->size - offset) {
        diagnosis->problem = "out of bounds";
        diagnosis->cure = (int64_t)offset < 0
                              ? "test that the index is not negative"
                              : "test the index against the length, and check that the size of "
                                "the allocation is in bytes";
    } else if (allocation->mapped) {
        diagnosis->problem = "read-only memory";
    } else {
        diagnosis->problem = "memory that is not mapped on this GPU";
        diagnosis->cure = "call hipSetDevice before the launch, or hipDeviceEnablePeerAccess";
    }
}

static bool is_plain_host_memory(uint64_t address)
{
    struct allocation allocation;
    uint64_t page = (uint64_t)getpagesize();
    return !memory_allocation_at(address, &allocation) &&
           madvise((void *)(address - address % page), page, MADV_POPULATE_READ) == 0;
}

static bool is_in_use(uint64_t address)
{
    struct allocation allocation;
    return memory_allocation_at(address, &allocation) && !allocation.freed &&
           address - allocation.start < allocation.size;
}

/* An index of 32 bits that wraps round is wrong by 2^32 elements. */
static void diagnose_wrap(struct diagnosis *diagnosis, uint64_t address)
{
    for (uint64_t element = 1; element <= WIDEST_ELEMENT; element *= 2) {
        uint64_t error = element << 32;
        bool is_below = is_in_use(address + error);
        if (!is_below && !is_in_use(address - error) && !is_in_use(address - error + NEAR_START) &&
            !is_in_use(address - error + element))
            continue;
        snprintf(diagnosis->remark, sizeof diagnosis->remark,
                 "\n    this is 2^32 elements of %ju bytes %s", (uintmax_t)element,
                 is_below ? "below a valid address" : "above an allocation, or its start");
        diagnosis->cure = is_below ? "an int has overflowed: compute the index in size_t"
                                   : "an unsigned index has fallen below 0: test it before "
                                     "subtracting, or make it signed";
        return;
    }
}

static void diagnose_stray(struct diagnosis *diagnosis, uint64_t address)
{
    if (address < NEAR_NULL) {
        diagnosis->cure = "the pointer is null: check that hipMalloc was called and succeeded";
    } else if (is_plain_host_memory(address)) {
        snprintf(diagnosis->remark, sizeof diagnosis->remark,
                 "\n    this is host memory, such as that of malloc, new or a variable");
        diagnosis->cure = "copy the data to memory from hipMalloc, or allocate it with "
                          "hipMallocManaged or hipHostMalloc";
    } else {
        diagnose_wrap(diagnosis, address);
    }
}

static void explain(const struct gpu *gpu, const struct site *site, const char *verb,
                    uint64_t address, uint64_t size)
{
    struct finding finding = {.check = CHECK_BOUNDS, .site = site, .space = GLOBAL};
    struct diagnosis diagnosis = {0};
    struct allocation near;
    /* A wave may go on from that, again and again, so it must not cost a search of all buffers. */
    bool is_in_last_page = memory_allocation_at(address, &near) &&
                           address + size > near.start + near.size &&
                           address < roundup(near.start + near.size, (uint64_t)getpagesize());
    if (!is_in_last_page && !memory_nearest(gpu, address, &near)) {
        diagnose_stray(&diagnosis, address);
        finding.cure = diagnosis.cure;
        report_fault(&finding,
                     "memory access fault: %s of %ju bytes at 0x%jx, which is in no allocation "
                     "that the GPU can reach%s",
                     verb, (uintmax_t)size, (uintmax_t)address, diagnosis.remark);
        return;
    }

    uint64_t offset = address - near.start;
    diagnose_near(&diagnosis, &near, offset, size);
    if (!is_in_last_page && is_plain_host_memory(address))
        diagnose_stray(&diagnosis, address);
    finding.cure = diagnosis.cure;
    finding.has_address = near.allocated_at;
    finding.address = near.start;
    finding.is_tolerated = site && checks_for(CHECK_BOUNDS) && is_in_last_page && !near.freed;
    report_fault(&finding,
                 "memory access fault, %s: %s of %ju bytes at 0x%jx\n"
                 "    at offset %jd of the %s%s allocation of %ju bytes at 0x%jx%s",
                 diagnosis.problem, verb, (uintmax_t)size, (uintmax_t)address, (intmax_t)offset,
                 near.freed ? "freed " : "", near.kind, (uintmax_t)near.size, (uintmax_t)near.start,
                 diagnosis.remark);
}

void report_memory_fault(const struct site *site, const char *verb, uint64_t address, uint64_t size)
{
    explain(site->gpu, site, verb, address, size);
}

/* A fault without a site is neither silenced nor tolerated. */
void stop_at_memory_fault(const struct gpu *gpu, const char *verb, uint64_t address, uint64_t size)
{
    explain(gpu, NULL, verb, address, size);
    abort();
}

void report_private_fault(const struct site *site, const char *verb, uint32_t address,
                          unsigned size, uint32_t private_bytes)
{
    report_fault(&(struct finding){.check = CHECK_BOUNDS,
                                   .site = site,
                                   .cure = "test the index against the array's length, or raise "
                                           "hipLimitStackSize for deep recursion"},
                 "memory access fault, out of bounds: %s of %u bytes at offset %d of a thread's %u "
                 "bytes of private memory (a local array overrun, or a stack overflow)",
                 verb, size, (int32_t)address, private_bytes);
}
