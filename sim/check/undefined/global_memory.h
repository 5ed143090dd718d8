/* Which bytes of device memory are undefined. What has no shadow counts as defined. Any thread may
 * call these at any time. */
#ifndef SIM_UNDEFINED_GLOBAL_MEMORY_H
#define SIM_UNDEFINED_GLOBAL_MEMORY_H

#include "check/undefined/origin.h"
#include "wave/observer.h"

enum {
    GLOBAL_PAGE_BYTES = 4096,
};

enum byte_state {
    BYTE_DEFINED,
    BYTE_UNWRITTEN,
    BYTE_MOVED,  /* a kernel stored something undefined here, which may be padding */
    BYTE_SPOILT, /* the same, but it is not */
};

/* These take the start of an allocation. One that is added is all unwritten. */
void global_add(uint64_t start);
void global_remove(uint64_t start);
/* Gives a shadow to memory that came by other ways, as a __device__ variable does. Returns false
 * for memory that the host can use unseen. */
bool global_provide_shadow(uint64_t address);

/* The lanes of an access that may touch something undefined. */
uint64_t global_suspects(const struct access *access);
void global_define(const struct access *access);

enum byte_state global_state(uint64_t address);
/* Returns whether the byte's page should be told the origin, of which it keeps just one. */
bool global_set_state(uint64_t address, enum byte_state state);
void global_set_origin(uint64_t address, const struct origin *origin);
struct origin global_origin(uint64_t address);

/* Whether undefined bytes with defined ones around them lie as a structure's padding does. */
bool looks_like_padding(uint64_t start, uint64_t end);
/* Whether the byte holds an undefined result of a kernel, and not padding or nothing at all. */
bool global_holds_bad_result(uint64_t address);

/* Within device memory the shadow goes along. A bad result that goes to the host is reported. */
void global_follow_copy(const struct copy *copy);

#endif
