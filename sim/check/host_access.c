/* Finds the host's accesses to device memory, which work only on a machine with a large BAR. The
 * simulator has its own view of that memory, so the program's can simply be closed. */
#include <pthread.h>
#include <sys/mman.h>

#include "check/host_faults.h"
#include "report/finding.h"
#include "wave/observer.h"

/* Allocations that were opened so that the program could go on. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t opened[64];
static atomic_uint opened_count;

/* Fine-grained memory is there to be shared with the host. */
static bool is_off_limits(const struct allocation *allocation)
{
    return allocation->home && !allocation->is_fine_grained && !allocation->freed;
}

static bool explain_fault(const struct host_fault *fault)
{
    const struct allocation *allocation = &fault->allocation;
    if (!is_off_limits(allocation))
        return false;
    struct finding finding = finding_of_fault(CHECK_HOST_ACCESS, fault);
    finding.cure = "copy with hipMemcpy, or allocate with hipMallocManaged";
    report_finding(&finding, "host access to device memory: %s at offset %ju", fault->verb,
                   (uintmax_t)(fault->address - allocation->start));

    pthread_mutex_lock(&lock);
    if (opened_count < LENGTH(opened))
        opened[opened_count++] = allocation->start;
    pthread_mutex_unlock(&lock);
    return memory_protect(allocation->start, PROT_READ | PROT_WRITE);
}

static void close_if_off_limits(uint64_t start)
{
    struct allocation allocation;
    if (memory_allocation_at(start, &allocation) && allocation.start == start &&
        is_off_limits(&allocation)) {
        catch_host_faults(explain_fault);
        memory_protect(start, PROT_NONE);
    }
}

static void note_allocation(void *pointer, size_t size)
{
    (void)size;
    close_if_off_limits((uintptr_t)pointer);
}

static void close_again(const void *queue, const struct kernel *kernel)
{
    (void)queue, (void)kernel;
    if (!opened_count)
        return;
    pthread_mutex_lock(&lock);
    while (opened_count)
        close_if_off_limits(opened[--opened_count]);
    pthread_mutex_unlock(&lock);
}

static bool is_wanted(void)
{
    return checks_for(CHECK_HOST_ACCESS);
}

OBSERVER = {.is_wanted = is_wanted, .allocation = note_allocation, .launch = close_again};
