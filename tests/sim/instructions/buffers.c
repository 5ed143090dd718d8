/* Buffer instructions. Their range checks are those of the manuals' chapter on buffer addressing.
 * LLVM's notes say that the scalar offset is not checked. The manuals say that it is, and AMD's
 * rocjitsu reports so of gfx950, gfx1100 and gfx1201. */
#include "access.h"

enum {
    DESCRIPTOR_SCALAR = 8,
    ADD_LANE_BIT = 1 << 23,
};

/* OOB_SELECT, from gfx10 on. */
enum range_check {
    INDEX_AND_OFFSET,
    INDEX_ONLY,
    NOT_EMPTY,
    ALL_BYTES,
};

struct descriptor {
    uint64_t base;
    uint32_t stride, records;
    enum range_check check;
    bool adds_lane, lacks_format;
};

static void set_descriptor(struct rig_registers *registers, const struct descriptor *buffer)
{
    uint32_t *words = &registers->s[DESCRIPTOR_SCALAR];
    /* Before gfx10, a descriptor that adds the lane has more bits of stride for a format. */
    bool has_format = !buffer->lacks_format && !(buffer->adds_lane && rig.major < 10);
    rig_set_pair(words, (buffer->base & 0xffffffffffff) | (uint64_t)buffer->stride << 48);
    words[2] = buffer->records;
    words[3] = (has_format ? 0x14000 : 0) | (buffer->adds_lane ? ADD_LANE_BIT : 0) |
               (rig.major >= 10 ? buffer->check << 28 : 0);
}

struct request {
    bool has_index;
    uint64_t index, offset, scalar_offset;
};

static bool is_in_range(const struct descriptor *buffer, struct request at, unsigned bytes)
{
    bool has_record = at.index < buffer->records;
    uint64_t end = at.scalar_offset + at.offset + bytes;
    if (rig.major < 10) {
        if (buffer->adds_lane && !at.has_index)
            return true;
        if (rig.major == 8) /* which counts bytes whatever the stride, as Mesa's drivers know */
            return at.index * buffer->stride + end <= buffer->records;
        return at.has_index && buffer->stride ? has_record : end <= buffer->records;
    }
    switch (buffer->check) {
    case INDEX_AND_OFFSET:
        if (rig.major >= 11)
            return has_record && at.offset + bytes <= buffer->stride;
        return buffer->stride ? has_record && at.offset < buffer->stride
                              : at.offset < buffer->records;
    case INDEX_ONLY:
        return has_record;
    case NOT_EMPTY:
        return buffer->records != 0;
    default:
        return end <= buffer->records;
    }
}

/* Each dword of a load or store is checked by itself. An atomic is checked whole. */
static uint32_t bytes_in_range(const struct descriptor *buffer, struct request at,
                               const struct memory_operation *operation)
{
    unsigned piece = operation->effect == UPDATES ? operation->bytes : MIN(operation->bytes, 4);
    uint32_t count = 0;
    for (; count < operation->bytes && is_in_range(buffer, at, piece); at.offset += piece)
        count += piece;
    return buffer->lacks_format ? 0 : count;
}

/* So that the end of the range falls in or near one lane's access, by either measure. */
static uint32_t pick_records(const struct descriptor *buffer, struct request at, unsigned bytes)
{
    uint64_t end = at.scalar_offset + at.offset + random_below(&random_state, bytes + 2);
    const uint64_t choices[] = {
        end, end, end, end + at.index * buffer->stride, at.index, at.index + 1, UINT32_MAX, 0,
    };
    return (uint32_t)choices[random_below(&random_state, LENGTH(choices))];
}

static struct descriptor pick_descriptor(bool has_index, bool has_offset)
{
    static const uint32_t strides[] = {0, 16, 48};
    struct descriptor buffer = {.stride = strides[random_below(&random_state, LENGTH(strides))]};
    buffer.check = random_below(&random_state, 2) ? ALL_BYTES : random_below(&random_state, 3);
    /* The generations differ on adding the lane to an index, and compilers never ask for it. */
    buffer.adds_lane = !has_index && !has_offset && random_below(&random_state, 2);
    buffer.lacks_format = !buffer.adds_lane && random_below(&random_state, 16) == 0;
    return buffer;
}

static void aim_buffer(const struct access_case *access, struct rig_registers *registers,
                       struct location *locations)
{
    bool has_index = strstr(access->addressing->after_data, "idxen");
    bool has_offset = strstr(access->addressing->after_data, "offen");
    bool has_scalar = strstr(access->addressing->after_data, "s4");
    struct descriptor buffer = pick_descriptor(has_index, has_offset);
    uint32_t scalar = !has_scalar ? 0 : 24 * random_below(&random_state, 200);
    /* The register and the constant add up in 32 bits, so the former may be negative. */
    uint32_t cancelled =
        has_offset && random_below(&random_state, 2) ? (uint32_t)access->offset : 0;
    uint32_t constant = (uint32_t)access->offset - cancelled;
    buffer.base = (uint64_t)AREA_ADDRESS - scalar - constant;
    registers->s[ADDRESS_SCALAR] = scalar;

    struct request requests[RIG_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        uint32_t wanted = locations[lane].offset;
        uint32_t index = has_index && buffer.stride      ? wanted / buffer.stride
                         : has_index || buffer.adds_lane ? lane
                                                         : 0;
        uint32_t offset = has_offset ? wanted - index * buffer.stride : 0;
        if (has_index)
            registers->v[ADDRESS_VECTOR][lane] = index;
        if (has_offset)
            registers->v[ADDRESS_VECTOR + has_index][lane] = offset - cancelled;
        requests[lane] = (struct request){has_index, index, offset + constant, scalar};
        locations[lane].offset = index * buffer.stride + offset;
    }
    struct request last = requests[random_next(&random_state) & (rig.lanes - 1)];
    buffer.records = pick_records(&buffer, last, access->operation->bytes);
    set_descriptor(registers, &buffer);
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        locations[lane].in_range = bytes_in_range(&buffer, requests[lane], access->operation);
}

/* The descriptor is the one that a kernel is given: swizzled, and here at address 0. The scalar
 * offset counts the bytes of all lanes. */
static void aim_private(const struct access_case *access, struct rig_registers *registers,
                        struct location *locations)
{
    bool has_offset = strstr(access->addressing->after_data, "offen");
    uint32_t frame = 4 * random_below(&random_state, 40);
    rig_set_pair(&registers->s[DESCRIPTOR_SCALAR], UINT64_C(1) << 63);
    registers->s[ADDRESS_SCALAR] = frame * rig.lanes;
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        locations[lane].area = IN_PRIVATE;
        if (has_offset)
            registers->v[ADDRESS_VECTOR][lane] = locations[lane].offset - frame - access->offset;
        else
            locations[lane].offset = frame + (uint32_t)access->offset;
    }
}

FAMILY(buffer)
{
    int32_t highest = rig.major >= 12 ? (1 << 23) - 1 : (1 << 12) - 1;
    const char *no_scalar = rig.major >= 12 ? ", s[8:11], null offen" : ", s[8:11], 0 offen";
    const struct addressing ways[] = {
        {"buffer", "off", ", s[8:11], s4", 8, highest, 0, AREA_BYTES, false, aim_buffer},
        {"buffer", "v2", ", s[8:11], s4 offen", 8, highest, 0, AREA_BYTES, true, aim_buffer},
        {"buffer", "v2", no_scalar, 8, highest, 0, AREA_BYTES, false, aim_buffer},
        {"buffer", "v2", ", s[8:11], s4 idxen", 8, highest, 0, AREA_BYTES, false, aim_buffer},
        {"buffer", "v[2:3]", ", s[8:11], s4 idxen offen", 8, highest, 0, AREA_BYTES, true,
         aim_buffer},
        {"buffer", "off", ", s[8:11], s4", 3, 64, 0, RIG_MAX_PRIVATE_BYTES, false, aim_private},
        {"buffer", "v2", ", s[8:11], s4 offen", 4, highest, 0, RIG_MAX_PRIVATE_BYTES, false,
         aim_private},
    };
    bool has_private_buffer = rig.major < 11 && !is_gfx94x();
    test_accesses(ways, LENGTH(ways) - (has_private_buffer ? 0 : 2));
}

/* A buffer of five dwords ends where mapped memory does, and four are read from it. */
static void test_ends(const struct snippet *load)
{
    static const struct {
        uint32_t scalar_offset, offset, expected[4];
    } cases[] = {
        {0, 4, {11, 12, 13, 14}}, {0, 8, {12, 13, 14, 0}},     {8, 8, {14, 0, 0, 0}},
        {20, 0, {0, 0, 0, 0}},    {0x100000, 0, {0, 0, 0, 0}}, {8, 0xfffffff8, {0, 0, 0, 0}},
    };
    static const uint32_t contents[] = {10, 11, 12, 13, 14};
    const struct descriptor buffer = {.base = AREA_ADDRESS + AREA_BYTES - sizeof contents,
                                      .records = sizeof contents,
                                      .check = ALL_BYTES};
    memcpy(rig.data + RIG_DATA_BYTES - sizeof contents, contents, sizeof contents);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct rig_registers before;
        fill_registers(&before);
        set_descriptor(&before, &buffer);
        rig_set_pair(&before.s[RIG_EXEC], 1);
        before.s[ADDRESS_SCALAR] = cases[i].scalar_offset;
        before.v[ADDRESS_VECTOR][0] = cases[i].offset;
        struct rig_registers after = before;
        for (unsigned word = 0; word < 4; word++)
            after.v[16 + word][0] = cases[i].expected[word];
        expect_run(load, &before, &after);
    }
}

/* The two bits above the stride. Before gfx11, the lower only spreads addresses over the cache. */
static void test_swizzle_bits(const struct snippet *load)
{
    for (uint32_t bits = 1; bits <= 3; bits++) {
        struct rig_registers before;
        fill_registers(&before);
        set_descriptor(&before, &(struct descriptor){.base = AREA_ADDRESS, .stride = 16});
        before.s[DESCRIPTOR_SCALAR + 1] |= bits << 30;
        struct rig_registers after = before;
        for (unsigned word = 0; word < 4; word++)
            memset(after.v[16 + word], 0, rig.lanes * sizeof(uint32_t));
        if (bits == 1 && rig.major < 11)
            expect_run(load, &before, &after);
        else
            expect_stop(load, &before, "swizzled buffers are not simulated");
    }
}

FAMILY(buffer_limits)
{
    struct snippets batch = {0};
    snippets_add(&batch, "buffer_load_%s v[16:19], v2, s[8:11], s4 offen",
                 rig.major >= 11 ? "b128" : "dwordx4");
    snippets_assemble(&batch);
    test_ends(batch.items);
    test_swizzle_bits(batch.items);
    snippets_free(&batch);
}
