/* Moves of several registers at once, and of registers that are picked at run time. */
#include "family.h"

/* Codes for a register in the table. */
#define S(index) (0x100 + (index))
#define V(index) (0x200 + (index))
#define LOW(index) (0x400 + (index))
#define HIGH(index) (0x800 + (index))
#define NUMBER(value) (0x1000 + (value))

enum {
    INDEX_BITS = 0xff,
    INDEXED_OPERANDS_SHIFT = 12,
    ROUNDS = 4,
};

/* All sources are read before anything is written. Vector registers change in active lanes. */
static const struct move_case {
    const char *text;
    uint32_t m0;
    struct move {
        unsigned to, from;
    } moves[4];
} cases[] = {
    {"v_swap_b32 v4, v9", 0, {{V(4), V(9)}, {V(9), V(4)}}},
    {"v_swap_b32 v4, v4", 0, {{0}}},
    {"v_swap_b16 v4.l, v9.h", 0, {{LOW(4), HIGH(9)}, {HIGH(9), LOW(4)}}},
    {"v_swap_b16 v4.h, v9.h", 0, {{HIGH(4), HIGH(9)}, {HIGH(9), HIGH(4)}}},
    {"v_swap_b16 v4.h, v4.l", 0, {{HIGH(4), LOW(4)}, {LOW(4), HIGH(4)}}},
    {"v_pk_mov_b32 v[4:5], v[8:9], v[12:13]", 0, {{V(4), V(8)}, {V(5), V(12)}}},
    {"v_pk_mov_b32 v[4:5], v[4:5], v[4:5] op_sel:[1,0]", 0, {{V(4), V(5)}, {V(5), V(4)}}},
    {"v_pk_mov_b32 v[4:5], s[8:9], s[8:9] op_sel:[0,1]", 0, {{V(4), S(8)}, {V(5), S(9)}}},
    {"v_pk_mov_b32 v[4:5], 7, v[8:9] op_sel:[0,1]", 0, {{V(4), NUMBER(7)}, {V(5), V(9)}}},

    {"s_movrels_b32 s4, s10", 7, {{S(4), S(17)}}},
    {"s_movrels_b64 s[4:5], s[10:11]", 6, {{S(4), S(16)}, {S(5), S(17)}}},
    {"s_movreld_b32 s4, s10", 7, {{S(11), S(10)}}},
    {"s_movreld_b32 s4, 9", 0, {{S(4), NUMBER(9)}}},
    {"s_movreld_b64 s[4:5], s[10:11]", 8, {{S(12), S(10)}, {S(13), S(11)}}},
    {"v_movrels_b32 v4, v10", 7, {{V(4), V(17)}}},
    {"v_movrels_b32_e64 v4, v1", 3, {{0}}},
    {"v_movreld_b32 v4, v10", 7, {{V(11), V(10)}}},
    {"v_movreld_b32_e64 v4, v10", 1, {{V(5), V(10)}}},
    {"v_movreld_b32 v4, 9", 2, {{V(6), NUMBER(9)}}},
    {"v_movrelsd_b32 v4, v10", 7, {{V(11), V(17)}}},

    /* Past the last register, a source is the first one, and a result is lost. */
    {"s_movrels_b32 s4, s10", 2000, {{S(4), S(0)}}},
    {"s_movreld_b32 s4, s10", 2000, {{0}}},
    {"s_movreld_b64 s[4:5], s[10:11]", 102, {{0}}},
    {"v_movrels_b32 v4, v10", 600, {{V(4), V(0)}}},
    {"v_movreld_b32 v4, v10", 600, {{0}}},
    {"v_movrelsd_b32 v4, v10", 600, {{0}}},
};

/* These run with indexing on, for the operands in the mask: sources from bit 0, the result in bit
 * 3. M0 is the index. */
static const struct indexed_case {
    unsigned operands;
    struct move_case move;
} indexed_cases[] = {
    {0, {"v_mov_b32 v4, v10", 7, {{V(4), V(10)}}}},
    {1, {"v_mov_b32 v4, v10", 7, {{V(4), V(17)}}}},
    {1, {"v_mov_b32 v4, s10", 7, {{V(4), S(10)}}}},
    {8, {"v_mov_b32 v4, v10", 7, {{V(11), V(10)}}}},
    {9, {"v_mov_b32 v4, v10", 3, {{V(7), V(13)}}}},
    {2, {"v_or_b32 v4, 0, v10", 7, {{V(4), V(17)}}}},
    {1, {"v_or_b32 v4, 0, v10", 7, {{V(4), V(10)}}}},
    {4, {"v_bfi_b32 v4, 0, v8, v10", 7, {{V(4), V(17)}}}},
    {8, {"s_set_gpr_idx_idx 0x305\nv_mov_b32 v4, v10\ns_set_gpr_idx_idx 2", 2, {{V(9), V(10)}}}},
};

static uint32_t value_of(const struct rig_registers *registers, unsigned code, unsigned lane)
{
    unsigned index = code & INDEX_BITS;
    if (code & (S(0) | NUMBER(0)))
        return code & S(0) ? registers->s[index] : index;
    uint32_t whole = registers->v[index][lane];
    return code & LOW(0) ? whole & 0xffff : code & HIGH(0) ? whole >> 16 : whole;
}

static void apply(struct move move, const struct rig_registers *before, struct rig_registers *after)
{
    unsigned index = move.to & INDEX_BITS;
    if (move.to & S(0)) {
        after->s[index] = value_of(before, move.from, 0);
        return;
    }
    uint32_t kept = move.to & LOW(0) ? 0xffff0000 : move.to & HIGH(0) ? 0xffff : 0;
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        if (rig_pair(&before->s[RIG_EXEC]) >> lane & 1)
            after->v[index][lane] = (after->v[index][lane] & kept) |
                                    value_of(before, move.from, lane) << (kept == 0xffff ? 16 : 0);
}

static void prepare(const struct move_case *item, unsigned round, struct rig_registers *before,
                    struct rig_registers *after)
{
    fill_registers(before);
    if (round > 0)
        rig_set_pair(&before->s[RIG_EXEC], random_next(&random_state) & rig_all_lanes());
    *after = *before;
    for (size_t i = 0; i < LENGTH(item->moves) && item->moves[i].to; i++)
        apply(item->moves[i], before, after);
}

FAMILY(register_moves)
{
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i].text);
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        for (unsigned round = 0; round < ROUNDS && !target_lacks(&batch.items[i]); round++) {
            struct rig_registers before, after;
            prepare(&cases[i], round, &before, &after);
            before.s[RIG_M0] = after.s[RIG_M0] = cases[i].m0;
            expect_run(&batch.items[i], &before, &after);
        }
    }
    snippets_free(&batch);
}

/* The last move shows that indexing is off again. */
FAMILY(register_indexing)
{
    if (rig.major >= 10)
        return;
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(indexed_cases); i++)
        snippets_add(&batch, "s_set_gpr_idx_on s2, %u\n%s\ns_set_gpr_idx_off\nv_mov_b32 v1, v2",
                     indexed_cases[i].operands, indexed_cases[i].move.text);
    snippets_assemble(&batch);
    for (size_t i = 0; i < ROUNDS * LENGTH(indexed_cases); i++) {
        const struct indexed_case *item = &indexed_cases[i / ROUNDS];
        struct rig_registers before, after;
        prepare(&item->move, i % ROUNDS, &before, &after);
        apply((struct move){V(1), V(2)}, &before, &after);
        before.s[2] = after.s[2] = (before.s[2] & ~INDEX_BITS) | item->move.m0;
        after.s[RIG_M0] = (before.s[RIG_M0] & 0xffff0f00) | item->move.m0 |
                          item->operands << INDEXED_OPERANDS_SHIFT;
        expect_run(&batch.items[i / ROUNDS], &before, &after);
    }
    snippets_free(&batch);
}
