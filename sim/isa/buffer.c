/* The range checks are those of the manuals, in which the scalar offset uses up a raw buffer's
 * range. LLVM's notes say that it does not, but AMD's rocjitsu reports that hardware agrees with
 * the manuals. */
#include "isa/buffer.h"

#include "isa/access.h"
#include "report/finding.h"

#define NO_LIMIT INT64_MAX

/* The descriptor's field OOB_SELECT. */
enum range_check {
    INDEX_AND_OFFSET,
    INDEX_ONLY,
    NOT_EMPTY,
    ALL_BYTES,
    NO_CHECK, /* only where there is no such field */
};

struct descriptor {
    uint64_t base;
    uint32_t stride, records, format;
    bool swizzles, adds_lane;
    enum range_check check;
};

static struct descriptor decode(const uint32_t *words, const struct target *target, bool has_index)
{
    struct descriptor descriptor = {
        .base = join_words(words[0], bit_field(words[1], 0, 16)),
        .stride = bit_field(words[1], 16, 14),
        .swizzles = words[1] >> (target_has(target, BUFFER_SWIZZLE_SIZES) ? 30 : 31),
        .records = words[2],
        .format = bit_field(words[3], 12, 7),
        .adds_lane = bit_field(words[3], 23, 1),
        .check = bit_field(words[3], 28, 2),
    };
    if (target_has(target, BUFFER_SELECTS_CHECK))
        return descriptor;

    descriptor.format = bit_field(words[3], 15, 4);
    if (descriptor.adds_lane) {
        descriptor.stride |= descriptor.format << 14;
        descriptor.check = NO_CHECK;
    } else {
        bool counts_records = !target_has(target, BUFFER_RECORDS_ARE_BYTES);
        descriptor.check =
            has_index && descriptor.stride && counts_records ? INDEX_ONLY : ALL_BYTES;
    }
    return descriptor;
}

static void set_limits(struct buffer_view *buffer, struct descriptor descriptor,
                       const struct target *target, uint32_t scalar_offset)
{
    buffer->index_limit = buffer->byte_limit = NO_LIMIT;
    if (descriptor.check == NO_CHECK)
        return;
    /* A descriptor without a format counts as unbound. */
    if (descriptor.format == 0 || descriptor.records == 0) {
        buffer->index_limit = 0;
    } else if (descriptor.check == ALL_BYTES) {
        buffer->byte_limit = (int64_t)descriptor.records - scalar_offset;
        buffer->counted_stride = target_has(target, BUFFER_RECORDS_ARE_BYTES) ? buffer->stride : 0;
    } else if (descriptor.check == INDEX_ONLY) {
        buffer->index_limit = descriptor.records;
    } else if (descriptor.check == INDEX_AND_OFFSET) {
        bool checks_end = target_has(target, BUFFER_CHECKS_RECORD_END);
        bool has_records = descriptor.stride || checks_end;
        buffer->index_limit = has_records ? descriptor.records : NO_LIMIT;
        buffer->byte_limit = has_records ? descriptor.stride : descriptor.records;
        buffer->byte_limit += checks_end ? 0 : buffer->piece - 1;
    }
}

#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)

struct buffer_view view_buffer(struct wave *wave, const struct step *step)
{
    static const row zeros,
        lane_numbers = {SIXTEEN_FROM(0), SIXTEEN_FROM(16), SIXTEEN_FROM(32), SIXTEEN_FROM(48)};
    const struct access_type *access = &step->access;
    const struct target *target = &wave->worker->gpu->target;
    struct descriptor descriptor =
        decode(words_at(wave, step->src[DESCRIPTOR]), target, access->has_index);
    if (descriptor.swizzles || (descriptor.adds_lane && access->has_index))
        stop(CANNOT_SIMULATE, SITE(wave, step->pc, NO_LANE), "%s are not simulated",
             descriptor.swizzles ? "swizzled buffers" : "buffers that add the lane to an index");

    const uint32_t *rows = words_at(wave, step->src[LANE_ADDRESS]);
    uint32_t scalar_offset = *words_at(wave, step->src[BASE]);
    struct buffer_view buffer = {
        .base = descriptor.base + scalar_offset,
        .stride = descriptor.stride,
        .constant_offset = (uint32_t)step->given.offset,
        .indexes = access->has_index      ? rows
                   : descriptor.adds_lane ? lane_numbers
                                          : zeros,
        .offsets = access->has_offset ? rows + access->has_index * MAX_LANES : zeros,
        .bytes = access->bytes,
        .piece = access->direction == ATOMIC ? access->bytes : MIN(access->bytes, 4),
    };
    set_limits(&buffer, descriptor, target, scalar_offset);
    return buffer;
}
