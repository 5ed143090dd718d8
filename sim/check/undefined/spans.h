/* Cuts an access into ranges of memory, each of which serves as many lanes as can be seen at a
 * glance. */
#ifndef SIM_UNDEFINED_SPANS_H
#define SIM_UNDEFINED_SPANS_H

#include "wave/access.h"
#include "wave/lanes.h"

/* Returns those of the lanes that need a closer look. */
typedef uint64_t span_visitor(void *shadow, uint64_t address, uint32_t size, uint64_t lanes);

/* The space is the access's, as a constant. Returns what the visits did, joined. */
INLINE uint64_t visit_spans(const struct access *access, enum space space, span_visitor *visit,
                            void *shadow)
{
    uint64_t lanes = access->lanes, found = 0;
    uint32_t bytes = access->bytes;
    for (size_t first = 0; first < MAX_LANES && lanes >> first; first += RUN) {
        if (!has_whole_run(lanes, first))
            continue;
        const uint32_t *low = access->low + first, *high = access->high + first;
        uint32_t stride = low[1] - low[0];
        if ((stride == 0 || (stride == bytes && space != PRIVATE)) &&
            is_evenly_spaced(low, high, space == GLOBAL, stride)) {
            found |= visit(shadow, access_address(access, first), stride * (RUN - 1) + bytes,
                           WHOLE_RUN << first);
            lanes &= ~(WHOLE_RUN << first);
        }
    }
    FOR_LANES_IN (lanes, lane)
        found |= visit(shadow, access_address(access, lane), bytes, UINT64_C(1) << lane);
    return found;
}

#endif
