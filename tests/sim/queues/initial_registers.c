/* What a wave starts with, by "Initial Kernel Execution State" in LLVM's AMDGPUUsage. The TTMPs are
 * as ROCm's trap handlers and LLVM read them. */
#include <stdio.h>

#include "launch.h"

enum {
    LAUNCHES = 24,
    SCALARS = 32,
    PRELOAD_PROLOGUE_WORDS = 64,
    RECORDS_ADDRESS = RESULTS_ADDRESS + 32, /* after the count of their bytes */
};

/* Each lane of a wave writes one of these. */
struct record {
    uint32_t v[3];
    uint32_t scalar; /* s0 in lane 0, and so on */
    uint32_t other;  /* see below */
    uint32_t unused[3];
};

enum other {
    OTHER_EXEC,
    OTHER_EXEC_HIGH,
    OTHER_MODE,
    OTHER_ENTERED_AT_START,
    OTHER_TTMP = 4, /* plus the number, from 7 to 11 */
};

/* The bits that the ABI defines, and their values. */
struct expectation {
    struct record known[RIG_MAX_LANES], values[RIG_MAX_LANES];
};

#define EXPECT_BITS(expectation, lane, member, mask, value)                                        \
    ((expectation)->known[lane].member = (mask),                                                   \
     (expectation)->values[lane].member = (mask) & (value))

static void assemble_dump(struct snippets *batch)
{
    char buffer[4096];
    FILE *text = fmemopen(buffer, sizeof buffer, "w");
    /* A launch that preloads arguments enters after the prologue. */
    fprintf(text, "s_mov_b32 s42, 1\ns_branch %d\n", PRELOAD_PROLOGUE_WORDS - 1);
    for (unsigned word = 2; word < PRELOAD_PROLOGUE_WORDS; word++)
        fputs("s_trap 2\n", text);
    fprintf(text, "s_mov_b32 s42, 0\nv_writelane_b32 v4, s42, %d\n", OTHER_ENTERED_AT_START);
    for (unsigned i = 0; i < SCALARS; i++)
        fprintf(text, "v_writelane_b32 v3, s%u, %u\n", i, i);
    for (unsigned i = 7; i <= 11; i++)
        fprintf(text, "v_writelane_b32 v4, ttmp%u, %u\n", i, OTHER_TTMP + i);
    fprintf(text,
            "s_mov_b64 s[40:41], exec\nv_writelane_b32 v4, s40, %d\nv_writelane_b32 v4, s41, %d\n"
            "s_getreg_b32 s40, hwreg(1)\nv_writelane_b32 v4, s40, %d\n",
            OTHER_EXEC, OTHER_EXEC_HIGH, OTHER_MODE);
    fprintf(text,
            "s_mov_b64 exec, 1\nv_mov_b32 v6, %d\nv_mov_b32 v7, 0\nv_mov_b32 v8, %zu\n"
            "flat_atomic_add v8, v[6:7], v8 %s\nv_readfirstlane_b32 s40, v8\n"
            "s_add_u32 s40, s40, %d\ns_mov_b64 exec, -1\nv_mov_b32 v7, 0\n"
            "v_mbcnt_lo_u32_b32 v5, -1, 0\nv_mbcnt_hi_u32_b32 v5, -1, v5\n"
            "v_mad_u32_u24 v6, v5, %zu, s40\nflat_store_dwordx4 v[6:7], v[0:3]\n"
            "v_or_b32 v6, %zu, v6\nflat_store_dword v[6:7], v4",
            RESULTS_ADDRESS, rig.lanes * sizeof(struct record), returning(), RECORDS_ADDRESS,
            sizeof(struct record), offsetof(struct record, other));
    fclose(text);
    snippets_add(batch, "%s", buffer);
    snippets_assemble(batch);
}

static bool has_architected_scratch(void)
{
    return is_gfx94x() || rig.major >= 11;
}

static const unsigned user_input_words[] = {4, 2, 2, 2, 2, 2, 1};

static unsigned count_user_inputs(unsigned properties)
{
    unsigned count = 0;
    for (unsigned bit = 0; bit < LENGTH(user_input_words); bit++)
        count += bit_field(properties, bit, 1) * user_input_words[bit];
    return count;
}

/* The last group along each axis is cut short. */
static struct launch pick_launch(void)
{
    uint32_t noise = (uint32_t)random_next(&random_state);
    struct launch launch = {
        .rsrc1 = noise & (rig.major < 12 ? 0xaff000 : 0xff000),
        .rsrc2 = (noise & 0x781) | random_below(&random_state, 3) << 11,
        .properties = random_below(&random_state, 128) & (has_architected_scratch() ? 0x5e : 0x7f),
        .grid = {9, 7, 5},
        .group = {5, 4, 4},
        .private_bytes = 1 + random_below(&random_state, 100),
    };
    unsigned count = count_user_inputs(launch.properties);
    if (is_cdna2_or_later() && random_below(&random_state, 2)) {
        unsigned length = 1 + random_below(&random_state, 16 - count);
        launch.preload = (uint16_t)(length | random_below(&random_state, 300) << 7);
        count += length;
    }
    /* Compilers pad the count on gfx11. */
    launch.rsrc2 |= (count + random_below(&random_state, 17 - count)) << 1;
    return launch;
}

static void expect_user_inputs(struct expectation *wave, const struct launch *launch,
                               uint64_t packet_index)
{
    const uint32_t all = UINT32_MAX, private_bytes = roundup(launch->private_bytes, 4);
    /* Where private memory lies is the simulator's choice. */
    const uint32_t inputs[][2][4] = {
        {{0}, {0}},
        {{all, all}, {QUEUE_RING_ADDRESS + packet_index * 64 % QUEUE_RING_BYTES}},
        {{all, all}, {QUEUE_DESCRIPTOR_ADDRESS}},
        {{all, all}, {ARGUMENTS_ADDRESS}},
        {{all, all}, {(uint32_t)packet_index}},
        {{0, rig.major == 8 ? all : 0}, {0, private_bytes}},
        {{all}, {private_bytes}},
    };
    unsigned next = 0;
    for (unsigned bit = 0; bit < LENGTH(inputs); bit++)
        for (unsigned i = 0; i < user_input_words[bit] && launch->properties >> bit & 1;
             i++, next++)
            EXPECT_BITS(wave, next, scalar, inputs[bit][0][i], inputs[bit][1][i]);

    const uint32_t *arguments = rig_host_pointer(ARGUMENTS_ADDRESS);
    for (unsigned i = 0; i < bit_field(launch->preload, 0, 7); i++, next++)
        EXPECT_BITS(wave, next, scalar, all, arguments[(launch->preload >> 7) + i]);
    EXPECT_BITS(wave, OTHER_ENTERED_AT_START, other, all, launch->preload == 0);
}

struct wave_place {
    uint32_t group_id[3], group_size[3];
    unsigned index, count;
};

static void expect_system_inputs(struct expectation *wave, uint32_t rsrc2,
                                 const struct wave_place *place)
{
    const uint32_t all = UINT32_MAX, *id = place->group_id;
    unsigned next = bit_field(rsrc2, 1, 5);
    for (unsigned axis = 0; axis < 3 && rig.major < 12; axis++) {
        if (bit_field(rsrc2, 7 + axis, 1)) {
            EXPECT_BITS(wave, next, scalar, all, id[axis]);
            next++;
        }
    }
    if (bit_field(rsrc2, 10, 1)) {
        EXPECT_BITS(wave, next, scalar, 0x8000003f, (place->index ? 0 : 1U << 31) | place->count);
        next++;
    }
    /* Each wave has private memory of its own, from offset 0. */
    if (bit_field(rsrc2, 0, 1) && !has_architected_scratch())
        EXPECT_BITS(wave, next, scalar, all, 0);

    if (rig.major >= 12) {
        EXPECT_BITS(wave, OTHER_TTMP + 7, other, all, id[1] | bit_field(rsrc2, 9, 1) * id[2] << 16);
        EXPECT_BITS(wave, OTHER_TTMP + 8, other, 31U << 25, place->index << 25);
        EXPECT_BITS(wave, OTHER_TTMP + 9, other, all, id[0]);
    } else if (has_architected_scratch()) {
        for (unsigned axis = 0; axis < 3; axis++)
            EXPECT_BITS(wave, OTHER_TTMP + 8 + axis, other, all, id[axis]);
        EXPECT_BITS(wave, OTHER_TTMP + 11, other, 63, place->index);
    }
}

static void expect_lanes(struct expectation *wave, uint32_t rsrc2, const struct wave_place *place)
{
    const uint32_t *size = place->group_size;
    bool is_packed = is_cdna2_or_later() || rig.major >= 11;
    uint64_t exec = 0;
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        unsigned thread = place->index * rig.lanes + lane;
        const uint32_t id[] = {thread % size[0], thread / size[0] % size[1],
                               thread / size[0] / size[1]};
        if (id[2] >= size[2])
            break;
        exec |= UINT64_C(1) << lane;
        for (unsigned axis = 0; axis < LENGTH(id) && axis <= bit_field(rsrc2, 11, 2); axis++) {
            wave->known[lane].v[is_packed ? 0 : axis] = UINT32_MAX;
            wave->values[lane].v[is_packed ? 0 : axis] |= id[axis] << (is_packed ? 10 * axis : 0);
        }
    }
    EXPECT_BITS(wave, OTHER_EXEC, other, UINT32_MAX, (uint32_t)exec);
    EXPECT_BITS(wave, OTHER_EXEC_HIGH, other, UINT32_MAX, (uint32_t)(exec >> 32));
}

static bool matches(const struct expectation *wave, const uint32_t *written)
{
    const uint32_t *known = wave->known->v, *values = wave->values->v;
    for (size_t i = 0; i < rig.lanes * sizeof(struct record) / sizeof *written; i++)
        if ((written[i] & known[i]) != values[i])
            return false;
    return true;
}

/* Waves may run in any order. Each set of records stands for one wave only. */
static void expect_wave(const struct launch *launch, uint64_t packet_index,
                        const struct wave_place *place, uint64_t *unclaimed)
{
    struct expectation wave = {0};
    uint32_t mode = bit_field(launch->rsrc1, 12, 8) | bit_field(launch->rsrc1, 21, 1) << 8 |
                    bit_field(launch->rsrc1, 23, 1) << 9;
    EXPECT_BITS(&wave, OTHER_MODE, other, UINT32_MAX, mode);
    expect_user_inputs(&wave, launch, packet_index);
    expect_system_inputs(&wave, launch->rsrc2, place);
    expect_lanes(&wave, launch->rsrc2, place);

    const struct record *records = rig_host_pointer(RECORDS_ADDRESS);
    unsigned found = 0;
    while (found < 64 && !(*unclaimed >> found & 1 && matches(&wave, records[found * rig.lanes].v)))
        found++;
    if (expect(found < 64,
               "no wave %u of group %u,%u,%u with properties %#x, rsrc2 %#x, preload %#x",
               place->index, place->group_id[0], place->group_id[1], place->group_id[2],
               launch->properties, launch->rsrc2, launch->preload))
        *unclaimed &= ~(UINT64_C(1) << found);
}

static void expect_waves(const struct launch *launch, uint64_t packet_index)
{
    uint32_t bytes = *(uint32_t *)rig_host_pointer(RESULTS_ADDRESS);
    uint64_t unclaimed = (UINT64_C(1) << bytes / rig.lanes / sizeof(struct record)) - 1;
    for (unsigned group = 0; group < 8; group++) {
        struct wave_place place = {0};
        unsigned threads = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            place.group_id[axis] = group >> axis & 1;
            threads *= place.group_size[axis] = place.group_id[axis]
                                                    ? launch->grid[axis] - launch->group[axis]
                                                    : launch->group[axis];
        }
        for (place.count = howmany(threads, rig.lanes); place.index < place.count; place.index++)
            expect_wave(launch, packet_index, &place, &unclaimed);
    }
    expect(unclaimed == 0, "waves ran that should not have");
}

FAMILY(initial_registers)
{
    if (!rig_can_launch())
        return;
    struct snippets batch = {0};
    assemble_dump(&batch);
    rig_queue_open(COMPUTE_QUEUE);
    uint32_t *arguments = rig_host_pointer(ARGUMENTS_ADDRESS);
    for (unsigned i = 0; i < 512; i++)
        arguments[i] = (uint32_t)random_next(&random_state);
    for (uint64_t index = 0; index < LAUNCHES; index++) {
        struct launch launch = pick_launch();
        memset(rig_host_pointer(RESULTS_ADDRESS), 0, RESULTS_BYTES);
        if (!expect_launch(batch.items, &launch))
            break;
        expect_waves(&launch, index);
    }
    rig_queue_close();
    snippets_free(&batch);
}
