/* The ds_ instructions that touch memory. */
#include "access.h"

/* What reaches past the end is lost whole. Before gfx9, M0 may bring the end nearer. */
static struct location shared_location(const struct rig_registers *registers, uint32_t address,
                                       unsigned bytes)
{
    uint64_t end = rig.major < 9 ? MIN(registers->s[RIG_M0], AREA_BYTES) : AREA_BYTES;
    return (struct location){IN_SHARED, address, (uint64_t)address + bytes <= end ? bytes : 0};
}

/* The register may be negative, as long as the offset makes up for it. */
static void aim_shared(const struct access_case *access, struct rig_registers *registers,
                       struct location *locations)
{
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        registers->v[ADDRESS_VECTOR][lane] = locations[lane].offset - (uint32_t)access->offset;
        locations[lane] =
            shared_location(registers, locations[lane].offset, access->operation->bytes);
    }
}

static void aim_past_the_end(const struct access_case *access, struct rig_registers *registers,
                             struct location *locations)
{
    registers->s[RIG_M0] = random_below(&random_state, 2) ? AREA_BYTES - 64 : UINT32_MAX;
    locations[5].offset |= random_below(&random_state, 2) << 31;
    aim_shared(access, registers, locations);
}

FAMILY(shared)
{
    static const struct addressing ways[] = {
        {"ds", "v2", "", 4, UINT16_MAX, 0, AREA_BYTES, true, aim_shared},
        {"ds", "v2", "", 4, UINT16_MAX, AREA_BYTES - 256, AREA_BYTES + 128, true, aim_past_the_end},
    };
    test_accesses(ways, LENGTH(ways));
}

struct pair_case {
    struct memory_operation operation;
    unsigned unit, offsets[2], result;
};

static void add_pair(struct snippets *batch, const struct pair_case *pair)
{
    unsigned words = pair->operation.bytes / 4;
    bool is_far = pair->unit > pair->operation.bytes, loads = pair->operation.effect == LOADS;
    const char *verb =
        rig.major >= 11 ? (loads ? "load_2addr" : "store_2addr") : (loads ? "read2" : "write2");
    const char *stride = !is_far ? "" : rig.major >= 11 ? "_stride64" : "st64";
    if (loads)
        snippets_add(batch, "ds_%s%s_b%u v[%u:%u], v2 offset0:%u offset1:%u", verb, stride,
                     32 * words, pair->result, pair->result + 2 * words - 1, pair->offsets[0],
                     pair->offsets[1]);
    else
        snippets_add(batch, "ds_%s%s_b%u v2, v[12:%u], v[8:%u] offset0:%u offset1:%u", verb, stride,
                     32 * words, 11 + words, 7 + words, pair->offsets[0], pair->offsets[1]);
}

/* With equal offsets the pseudocode stores both operands, but the manuals' text says that only the
 * first is used. The text is the more specific. */
static void run_pair(const struct snippet *snippet, const struct pair_case *pair, unsigned spacing)
{
    static struct state before, after;
    unsigned bytes = pair->operation.bytes;
    bool loads = pair->operation.effect == LOADS;
    unsigned parts = loads || pair->offsets[0] != pair->offsets[1] ? 2 : 1;
    uint64_t active = rig_all_lanes() & (spacing == 1 ? UINT64_MAX : random_next(&random_state));
    fill_state(&before);
    rig_set_pair(&before.registers.s[RIG_EXEC], active);
    uint32_t *addresses = before.registers.v[ADDRESS_VECTOR];
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        addresses[lane] = lane * spacing * bytes - MIN(pair->offsets[0], 200) * pair->unit;

    after = before;
    for (unsigned part = 0; part < parts; part++) {
        struct operand_rows rows = {
            .result = loads ? &after.registers.v[pair->result + part * bytes / 4] : NULL,
            .data = &after.registers.v[part ? 8 : 12],
        };
        for (unsigned lane = 0; lane < rig.lanes; lane++) {
            uint32_t address = addresses[lane] + pair->offsets[part] * pair->unit;
            if (active >> lane & 1)
                model_access(&after, &pair->operation, rows, lane,
                             shared_location(&before.registers, address, bytes));
        }
    }
    expect_state(snippet, &before, &after, spacing == 1 ? "side by side" : "spaced");
}

/* Two accesses in one instruction. Either half of the result may take the address's register. */
FAMILY(shared_pairs)
{
    static const unsigned offsets[][2] = {{0, 1}, {3, 3}, {130, 128}, {201, 255}, {0, 64}};
    struct pair_case pairs[8 * LENGTH(offsets)];
    struct snippets batch = {0};
    for (unsigned i = 0; i < LENGTH(pairs); i++) {
        unsigned bytes = i & 1 ? 8 : 4;
        const unsigned results[] = {16, ADDRESS_VECTOR,
                                    bytes == 8            ? 0
                                    : is_cdna2_or_later() ? 2
                                                          : 1};
        pairs[i] = (struct pair_case){
            .operation = {.effect = i & 2 ? STORES : LOADS, .bytes = bytes},
            .unit = bytes * (i & 4 ? 64 : 1),
            .offsets = {offsets[i / 8][0], offsets[i / 8][1]},
            .result = results[i / 8 % LENGTH(results)],
        };
        add_pair(&batch, &pairs[i]);
    }
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        run_pair(&batch.items[i], &pairs[i], 1);
        run_pair(&batch.items[i], &pairs[i], 5);
    }
    snippets_free(&batch);
}
