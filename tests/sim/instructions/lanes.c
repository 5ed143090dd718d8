/* Instructions that move values between lanes. The source is v4, and v2, s4 and s5 select. */
#include "family.h"

enum {
    SOURCE = 4,
    SELECTOR = 2,
    ROUNDS = 12,
};

struct lane_case {
    /* The result in an active lane, whose register holds `old`. */
    uint32_t (*model)(const struct rig_registers *in, unsigned lane, uint32_t setting,
                      uint32_t old);
    uint32_t setting;
    unsigned result;
};

struct lane_cases {
    struct snippets batch;
    struct lane_case items[128];
};

static bool is_active(const struct rig_registers *in, unsigned lane)
{
    return rig_pair(&in->s[RIG_EXEC]) >> lane & 1;
}

static uint32_t value_if_active(const struct rig_registers *in, unsigned lane)
{
    return is_active(in, lane) ? in->v[SOURCE][lane] : 0;
}

static unsigned addressed_lane(const struct rig_registers *in, unsigned lane, uint32_t offset)
{
    unsigned reach = rig.major == 10 || rig.major == 11 ? 32 : rig.lanes;
    return lane / reach * reach + (in->v[SELECTOR][lane] + offset) / 4 % reach;
}

static uint32_t pulled(const struct rig_registers *in, unsigned lane, uint32_t offset, uint32_t old)
{
    (void)old;
    return value_if_active(in, addressed_lane(in, lane, offset));
}

/* Of several lanes that send to one, the highest wins. */
static uint32_t pushed(const struct rig_registers *in, unsigned lane, uint32_t offset, uint32_t old)
{
    (void)old;
    for (unsigned sender = rig.lanes; sender-- > 0;)
        if (is_active(in, sender) && addressed_lane(in, sender, offset) == lane)
            return in->v[SOURCE][sender];
    return 0;
}

static unsigned swizzled_in_32(unsigned lane, uint32_t pattern)
{
    unsigned mask = pattern % 32, middle = pattern / 32 % 32, reversed = 0;
    if (pattern < 0x8000)
        return ((lane & mask) | middle) ^ pattern / 1024;
    if (pattern < 0xc000 || rig.major < 9)
        return lane / 4 * 4 + (pattern >> lane % 4 * 2) % 4;
    if (pattern < 0xe000)
        return (lane & mask) |
               ((pattern & 0x400 ? lane + 32 - middle : lane + middle) % 32 & ~mask);
    for (unsigned bit = 0; bit < 5; bit++)
        reversed = reversed * 2 + (lane >> bit & 1);
    return reversed >> __builtin_popcount(mask) | (lane & mask);
}

static uint32_t swizzled(const struct rig_registers *in, unsigned lane, uint32_t pattern,
                         uint32_t old)
{
    (void)old;
    return value_if_active(in, lane / 32 * 32 + swizzled_in_32(lane % 32, pattern));
}

enum {
    FETCHES_INACTIVE = 1,
    INACTIVE_GIVES_ZERO = 2,
    CROSSES_ROWS = 4,
};

static uint32_t permuted_in_rows(const struct rig_registers *in, unsigned lane, uint32_t flags,
                                 uint32_t old)
{
    unsigned row = (lane / 16) ^ (flags & CROSSES_ROWS ? 1 : 0);
    unsigned source = row * 16 + (rig_pair(&in->s[4]) >> lane % 16 * 4) % 16;
    if (is_active(in, source) || flags & FETCHES_INACTIVE)
        return in->v[SOURCE][source];
    return flags & INACTIVE_GIVES_ZERO ? 0 : old;
}

static uint32_t from_other_half(const struct rig_registers *in, unsigned lane, uint32_t setting,
                                uint32_t old)
{
    (void)setting;
    return rig.lanes == 64 ? in->v[SOURCE][(lane + 32) % 64] : old;
}

static void fill_with_some_lanes(struct rig_registers *registers, unsigned round)
{
    uint64_t noise = random_next(&random_state);
    const uint64_t masks[] = {UINT64_MAX, 0, noise << (rig.lanes - 8), noise};
    fill_registers(registers);
    rig_set_pair(&registers->s[RIG_EXEC], masks[MIN(round, LENGTH(masks) - 1)] & rig_all_lanes());
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        registers->v[SELECTOR][lane] = (uint32_t)random_next(&random_state);
}

static void run_lane_case(const struct snippet *snippet, const struct lane_case *item)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct rig_registers before;
        fill_with_some_lanes(&before, round);
        struct rig_registers after = before;
        uint32_t *result = after.v[item->result];
        for (unsigned lane = 0; lane < rig.lanes; lane++)
            if (is_active(&before, lane))
                result[lane] = item->model(&before, lane, item->setting, result[lane]);
        expect_run(snippet, &before, &after);
    }
}

static void add_permutes(struct lane_cases *cases, unsigned result)
{
    static const uint32_t offsets[] = {0, 7, 0xfffc};
    struct snippets *batch = &cases->batch;
    for (size_t i = 0; i < LENGTH(offsets); i++) {
        cases->items[snippets_add(batch, "ds_bpermute_b32 v%u, v2, v4 offset:%u", result,
                                  offsets[i])] = (struct lane_case){pulled, offsets[i], result};
        cases->items[snippets_add(batch, "ds_permute_b32 v%u, v2, v4 offset:%u", result,
                                  offsets[i])] = (struct lane_case){pushed, offsets[i], result};
    }
    for (uint32_t flags = 0; flags < 8 && rig.major >= 10; flags++)
        cases->items[snippets_add(batch, "v_permlane%s16_b32 v%u, v4, s4, s5 op_sel:[%u,%u]",
                                  flags & CROSSES_ROWS ? "x" : "", result, flags & 1,
                                  flags >> 1 & 1)] =
            (struct lane_case){permuted_in_rows, flags, result};
    if (rig.major >= 11)
        cases->items[snippets_add(batch, "v_permlane64_b32 v%u, v4", result)] =
            (struct lane_case){from_other_half, 0, result};
}

/* Patterns of each kind: bit masks, quads, rotations either way, and the steps of an FFT. */
static void add_swizzles(struct lane_cases *cases, unsigned result)
{
    static const uint32_t kinds[][2] = {
        {0x001f, 0x7c00}, {0, 0x7fff},      {0, 0x7fff},      {0x8000, 0xff}, {0x8000, 0xff},
        {0xc000, 0x03e0}, {0xc400, 0x03e0}, {0xc000, 0x07ff}, {0xe000, 0},    {0xe000, 0x1f},
    };
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        uint32_t pattern = kinds[i][0] | (kinds[i][1] & (uint32_t)random_next(&random_state));
        cases->items[snippets_add(&cases->batch, "ds_swizzle_b32 v%u, v4 offset:%u", result,
                                  pattern)] = (struct lane_case){swizzled, pattern, result};
    }
}

FAMILY(lane_permutes)
{
    static const unsigned results[] = {8, SOURCE, SELECTOR};
    struct lane_cases cases = {0};
    for (size_t i = 0; i < LENGTH(results); i++) {
        add_permutes(&cases, results[i]);
        add_swizzles(&cases, results[i]);
    }
    snippets_assemble(&cases.batch);
    for (size_t i = 0; i < cases.batch.count; i++)
        run_lane_case(&cases.batch.items[i], &cases.items[i]);
    snippets_free(&cases.batch);
}

/* These ignore EXEC, but for the choice of the first lane. Lane numbers wrap around. */
FAMILY(single_lanes)
{
    struct snippets batch = {0};
    snippets_add(&batch, "v_readfirstlane_b32 s8, v4\n"
                         "v_readlane_b32 s9, v4, s4\n"
                         "v_readlane_b32 vcc_hi, v4, 47\n"
                         "v_readlane_b32 s5, v4, s5\n"
                         "v_writelane_b32 v7, s6, 5\n"
                         "v_writelane_b32 v8, 9, m0\n"
                         "v_writelane_b32 v9, -3, s4\n"
                         "v_writelane_b32 v10, 1.0, 63");
    snippets_assemble(&batch);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct rig_registers before;
        fill_with_some_lanes(&before, round);
        struct rig_registers after = before;
        unsigned first = 0, last = rig.lanes - 1;
        while (first < rig.lanes && !is_active(&before, first))
            first++;
        after.s[8] = before.v[SOURCE][first & last];
        after.s[9] = before.v[SOURCE][before.s[4] & last];
        after.s[RIG_VCC + 1] = before.v[SOURCE][47 & last];
        after.s[5] = before.v[SOURCE][before.s[5] & last];
        after.v[7][5] = before.s[6];
        after.v[8][before.s[RIG_M0] & last] = 9;
        after.v[9][before.s[4] & last] = (uint32_t)-3;
        after.v[10][last] = 0x3f800000;
        expect_run(batch.items, &before, &after);
    }
    snippets_free(&batch);
}
