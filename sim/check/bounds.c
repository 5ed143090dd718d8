/* Under --check the driver's buffers shrink to the sizes that the program asked for, and freed ones
 * stay a while, closed. The ordinary translation then does the checking at no extra cost. */
#include "check/bounds.h"

#include <pthread.h>
#include <stdio.h>

#include "isa/wave.h"

enum {
    QUARANTINE_LENGTH = 1024,
};

/* A freed buffer gives its pages back, and keeps only its addresses. */
#define QUARANTINE_BYTES (UINT64_C(64) << 30)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct quarantined {
    void *pointer;
    uint64_t size;
} quarantine[QUARANTINE_LENGTH];
static uint64_t entered, left, quarantined_bytes;

void bounds_allocated(void *pointer, size_t size)
{
    if (machine.check)
        memory_set_exact_size((uintptr_t)pointer, size);
}

hsa_status_t bounds_freed(void *pointer, hsa_status_t (*release)(void *))
{
    uint64_t size = machine.check ? memory_mark_freed((uintptr_t)pointer) : 0;
    if (size == 0)
        return release(pointer);

    pthread_mutex_lock(&lock);
    while (entered - left == QUARANTINE_LENGTH || quarantined_bytes > QUARANTINE_BYTES) {
        struct quarantined *oldest = &quarantine[left++ % QUARANTINE_LENGTH];
        quarantined_bytes -= oldest->size;
        release(oldest->pointer);
    }
    quarantine[entered++ % QUARANTINE_LENGTH] = (struct quarantined){pointer, size};
    quarantined_bytes += size;
    pthread_mutex_unlock(&lock);
    return HSA_STATUS_SUCCESS;
}

static enum outcome outcome(void)
{
    return machine.check ? FINDING : GPU_FAULT;
}

static const char *problem_with(const struct allocation *allocation, uint64_t offset, uint64_t size)
{
    if (allocation->freed)
        return "use after free";
    if (offset >= allocation->size || size > allocation->size - offset)
        return "out of bounds";
    return allocation->mapped ? "read-only memory" : "memory that is not mapped on this GPU";
}

void bounds_report(const struct gpu *gpu, const struct site *site, const char *verb,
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

void bounds_report_private(const struct site *site, const char *verb, uint32_t address,
                           unsigned size)
{
    stop(outcome(), site,
         "memory access fault, out of bounds: %s of %u bytes at offset %d of a thread's %u bytes "
         "of private memory (a local array overrun, or a stack overflow)",
         verb, size, (int32_t)address, site->wave->group->kernel->private_bytes);
}
