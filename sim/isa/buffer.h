/* Buffer descriptors: where each lane's access lands, and how much of it is in range. */
#ifndef SIM_BUFFER_H
#define SIM_BUFFER_H

#include "wave/step.h"

/* What one execution of a buffer instruction makes of its descriptor. A lane is in range if its
 * index is below index_limit, and then as far as index * counted_stride + offset < byte_limit. */
struct buffer_view {
    uint64_t base, index_limit;
    int64_t byte_limit;
    uint32_t stride, counted_stride, constant_offset;
    const uint32_t *indexes, *offsets; /* rows */
    unsigned bytes;
    unsigned piece; /* that is checked by itself, in bytes: a power of 2 */
};

/* Stops the program at a descriptor that is not simulated. */
struct buffer_view view_buffer(struct wave *wave, const struct step *step);

/* Returns how many of the lane's bytes are in range. They are always the first. */
INLINE unsigned buffer_address(const struct buffer_view *buffer, uint64_t lane, uint64_t *address)
{
    uint64_t index = buffer->indexes[lane];
    uint32_t offset = buffer->offsets[lane] + buffer->constant_offset;
    int64_t room = buffer->byte_limit - (int64_t)(index * buffer->counted_stride + offset);
    *address = buffer->base + index * buffer->stride + offset;
    if (index >= buffer->index_limit || room <= 0)
        return 0;
    return (unsigned)MIN(room, buffer->bytes) & -buffer->piece;
}

#endif
