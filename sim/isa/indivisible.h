/* Moves to and from global memory that no other core can see half done. A GPU's aligned accesses of
 * 8 and 16 bytes are like that, and libraries put a flag and its value in one to rely on it. */
#ifndef SIM_INDIVISIBLE_H
#define SIM_INDIVISIBLE_H

#include "wave/lanes.h"

typedef uint32_t quad __attribute__((vector_size(16)));
typedef uint64_t two_pairs __attribute__((vector_size(16)));

/* Whether the host promises that of its own aligned moves of a quad. If not, they take a lock. */
extern bool host_moves_quads_whole;

quad read_quad_locked(const void *host);
void write_quad_locked(void *host, quad value);

INLINE bool is_aligned(const void *host, unsigned bytes)
{
    return (uintptr_t)host % bytes == 0;
}

/* The rest take aligned addresses. */

INLINE uint64_t read_pair(const void *host)
{
    return __atomic_load_n((const uint64_t *)host, __ATOMIC_RELAXED);
}

INLINE void write_pair(void *host, uint64_t value)
{
    __atomic_store_n((uint64_t *)host, value, __ATOMIC_RELAXED);
}

/* Only each half of these is indivisible. */
INLINE quad read_two_pairs(const void *host)
{
    return (quad)(two_pairs){read_pair(host), read_pair((const uint64_t *)host + 1)};
}

INLINE void write_two_pairs(void *host, quad value)
{
    write_pair(host, ((two_pairs)value)[0]);
    write_pair((uint64_t *)host + 1, ((two_pairs)value)[1]);
}

/* A compiler may not split a volatile access that the host can do in one instruction. */
INLINE quad read_quad_natively(const void *host)
{
    return *(const volatile quad *)host;
}

INLINE void write_quad_natively(void *host, quad value)
{
    *(volatile quad *)host = value;
}

INLINE quad read_quad(const void *host)
{
    return host_moves_quads_whole ? read_quad_natively(host) : read_quad_locked(host);
}

INLINE void write_quad(void *host, quad value)
{
    if (host_moves_quads_whole)
        write_quad_natively(host, value);
    else
        write_quad_locked(host, value);
}

#endif
