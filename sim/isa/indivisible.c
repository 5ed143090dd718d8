#include "isa/indivisible.h"

#include <pthread.h>

enum {
    LOCKS = 64,
};

bool host_moves_quads_whole;

static struct {
    _Alignas(64) pthread_mutex_t mutex;
} locks[LOCKS];

/* Intel and AMD make the promise for each of their processors that has AVX. */
__attribute__((constructor)) static void ask_host(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    host_moves_quads_whole = __builtin_cpu_supports("avx");
#endif
    for (size_t i = 0; i < LOCKS; i++)
        pthread_mutex_init(&locks[i].mutex, NULL);
}

/* By the place in the page, which is the same in every mapping of a buffer. */
static pthread_mutex_t *lock_for(const void *host)
{
    return &locks[(uintptr_t)host / 64 % LOCKS].mutex;
}

quad read_quad_locked(const void *host)
{
    pthread_mutex_lock(lock_for(host));
    quad value = read_two_pairs(host);
    pthread_mutex_unlock(lock_for(host));
    return value;
}

void write_quad_locked(void *host, quad value)
{
    pthread_mutex_lock(lock_for(host));
    write_two_pairs(host, value);
    pthread_mutex_unlock(lock_for(host));
}
