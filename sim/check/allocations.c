/* Finds accesses outside an allocation, and uses after free. The driver's buffers shrink to the
 * sizes that the program asked for, and freed ones stay a while, closed to everyone. The lookup
 * that every access needs anyway then does the checking. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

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

static struct sigaction programs_action;

static void pass_on(int number, siginfo_t *info, void *context)
{
    sighandler_t handler = programs_action.sa_handler;
    if (handler == SIG_DFL || handler == SIG_IGN || programs_action.sa_flags & SA_RESETHAND)
        signal(number, SIG_DFL);
    if (handler == SIG_DFL || handler == SIG_IGN)
        raise(number);
    else if (programs_action.sa_flags & SA_SIGINFO)
        programs_action.sa_sigaction(number, info, context);
    else
        handler(number);
}

static void explain_host_fault(int number, siginfo_t *info, void *context)
{
    struct allocation freed;
    if (info->si_code == SEGV_ACCERR && is_in_freed(info->si_addr, &freed))
        stop(
            FINDING, NULL,
            "use after free: the host accessed offset %ju of the freed %s allocation of %ju bytes at 0x%jx",
            (uintmax_t)((uintptr_t)info->si_addr - freed.start), freed.kind, (uintmax_t)freed.size,
            (uintmax_t)freed.start);
    pass_on(number, info, context);
}

/* A handler that the program installs later gets the fault itself, as it would without --check. */
static void catch_host_faults(void)
{
    struct sigaction action = {.sa_sigaction = explain_host_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &programs_action);
}

static bool put_in_quarantine(void *pointer, release_function *release)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct allocation allocation;
    if (is_in_freed(pointer, &allocation)) {
        report_finding(&(struct finding){.check = CHECK_API, .host_site = host_site_here()},
                       "double free of the %s allocation of %ju bytes at 0x%jx", allocation.kind,
                       (uintmax_t)allocation.size, (uintmax_t)allocation.start);
        return true;
    }
    uint64_t size = memory_mark_freed((uintptr_t)pointer);
    if (size == 0)
        return false;
    pthread_once(&once, catch_host_faults);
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
