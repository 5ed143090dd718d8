/* The host memory behind the GPUs' buffers. It is shared but anonymous, so it can be mapped a
 * second time for the program, and yet no descriptor or limit on file sizes has a hold on it.
 *
 * It is emptied and used again, but never unmapped: a kernel that is still running may have a
 * pointer to a buffer that has just been freed. The caller holds a lock around these calls. */
#ifndef SIM_BACKING_H
#define SIM_BACKING_H

#include <stdbool.h>
#include <stdint.h>

/* Zeroed memory for the buffer at this GPU address, or NULL. */
uint8_t *backing_take(uint64_t address, uint64_t size);
void backing_return(uint8_t *host, uint64_t address, uint64_t size);

/* Whether all buffers in this range of GPU addresses lie just as far apart in host memory. */
bool backing_is_mirrored(uint64_t address, uint64_t size);

/* Like mmap, for a part of such memory. */
void *backing_map(uint8_t *host, void *where, uint64_t size, int protection, int flags);

#endif
