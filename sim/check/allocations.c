/* Finds accesses outside an allocation, and uses after free. The driver's buffers shrink to the
 * sizes that the program asked for, and freed ones stay a while, closed to everyone. The lookup
 * that every access needs anyway then does the checking. */
#include <pthread.h>
#include <sys/mman.h>

#include "check/host_faults.h"
#include "report/finding.h"
#include "wave/observer.h"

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

static bool is_wanted(void)
{
    return checks_for(CHECK_BOUNDS);
}

static void narrow_to_request(void *pointer, size_t size)
{
    memory_set_exact_size((uintptr_t)pointer, size);
}

static bool is_in_freed(const void *pointer, struct allocation *allocation)
{
    return memory_allocation_at((uintptr_t)pointer, allocation) && allocation->freed;
}

static bool explain_host_fault(const struct host_fault *fault)
{
    const struct allocation *freed = &fault->allocation;
    if (!freed->freed)
        return false;
    struct finding finding = finding_of_fault(CHECK_BOUNDS, fault);
    report_finding(
        &finding,
        "use after free: the host accessed offset %ju of the freed %s allocation of %ju bytes at 0x%jx",
        (uintmax_t)(fault->address - freed->start), freed->kind, (uintmax_t)freed->size,
        (uintmax_t)freed->start);
    return memory_protect(freed->start, PROT_READ | PROT_WRITE);
}

static bool put_in_quarantine(void *pointer, release_function *release)
{
    struct allocation allocation;
    if (is_in_freed(pointer, &allocation)) {
        report_finding(&(struct finding){.check = CHECK_API,
                                         .host_site = host_site_here(),
                                         .has_address = true,
                                         .address = (uintptr_t)pointer},
                       "double free of the %s allocation of %ju bytes at 0x%jx", allocation.kind,
                       (uintmax_t)allocation.size, (uintmax_t)allocation.start);
        return true;
    }
    uint64_t size = memory_mark_freed((uintptr_t)pointer);
    if (size == 0)
        return false;
    catch_host_faults(explain_host_fault);
    mprotect(pointer, size, PROT_NONE);

    pthread_mutex_lock(&lock);
    while (entered - left == QUARANTINE_LENGTH || quarantined_bytes > QUARANTINE_BYTES) {
        struct quarantined *oldest = &quarantine[left++ % QUARANTINE_LENGTH];
        quarantined_bytes -= oldest->size;
        mprotect(oldest->pointer, oldest->size, PROT_READ | PROT_WRITE);
        release(oldest->pointer);
    }
    quarantine[entered++ % QUARANTINE_LENGTH] = (struct quarantined){pointer, size};
    quarantined_bytes += size;
    pthread_mutex_unlock(&lock);
    return true;
}

OBSERVER = {.is_wanted = is_wanted, .allocation = narrow_to_request, .free = put_in_quarantine};
