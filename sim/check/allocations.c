/* Finds accesses outside an allocation, and uses after free. The driver's buffers shrink to the
 * sizes that the program asked for, and freed ones stay a while, closed to the GPUs. The lookup
 * that every access needs anyway then does the checking. */
#include <pthread.h>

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
    return settings.check;
}

static void narrow_to_request(void *pointer, size_t size)
{
    memory_set_exact_size((uintptr_t)pointer, size);
}

static bool put_in_quarantine(void *pointer, release_function *release)
{
    uint64_t size = memory_mark_freed((uintptr_t)pointer);
    if (size == 0)
        return false;

    pthread_mutex_lock(&lock);
    while (entered - left == QUARANTINE_LENGTH || quarantined_bytes > QUARANTINE_BYTES) {
        struct quarantined *oldest = &quarantine[left++ % QUARANTINE_LENGTH];
        quarantined_bytes -= oldest->size;
        release(oldest->pointer);
    }
    quarantine[entered++ % QUARANTINE_LENGTH] = (struct quarantined){pointer, size};
    quarantined_bytes += size;
    pthread_mutex_unlock(&lock);
    return true;
}

OBSERVER = {.is_wanted = is_wanted, .allocation = narrow_to_request, .free = put_in_quarantine};
