#include "report/fault.h"

static enum outcome outcome(void)
{
    return settings.check ? FINDING : GPU_FAULT;
}

static const char *problem_with(const struct allocation *allocation, uint64_t offset, uint64_t size)
{
    if (allocation->freed)
        return "use after free";
    if (offset >= allocation->size || size > allocation->size - offset)
        return "out of bounds";
    return allocation->mapped ? "read-only memory" : "memory that is not mapped on this GPU";
}

void stop_at_memory_fault(const struct gpu *gpu, const struct site *site, const char *verb,
                          uint64_t address, uint64_t size)
{
    struct allocation near;
    if (!memory_nearest(gpu, address, &near))
        stop(outcome(), site,
             "memory access fault: %s of %ju bytes at 0x%jx, which is in no allocation that the "
             "GPU can reach",
             verb, (uintmax_t)size, (uintmax_t)address);

    uint64_t offset = address - near.start;
    stop(outcome(), site,
         "memory access fault, %s: %s of %ju bytes at 0x%jx\n"
         "    at offset %jd of the %s%s allocation of %ju bytes at 0x%jx",
         problem_with(&near, offset, size), verb, (uintmax_t)size, (uintmax_t)address,
         (intmax_t)offset, near.freed ? "freed " : "", near.kind, (uintmax_t)near.size,
         (uintmax_t)near.start);
}

void stop_at_private_fault(const struct site *site, const char *verb, uint32_t address,
                           unsigned size, uint32_t private_bytes)
{
    stop(outcome(), site,
         "memory access fault, out of bounds: %s of %u bytes at offset %d of a thread's %u bytes "
         "of private memory (a local array overrun, or a stack overflow)",
         verb, size, (int32_t)address, private_bytes);
}
