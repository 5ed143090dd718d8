/* What takes several waves to show: barriers within a group and across the grid, and the registers
 * that tell waves apart. */
#include "launch.h"

enum {
    WAVES = 4,
    COUNTER_ADDRESS = ARGUMENTS_ADDRESS,
    GROUP_ID_X_IN_S0 = 1 << 7,
};

/* Leaves the wave's number in s4, one lane active, v[2:3] pointing at the counter and v[4:5] at the
 * wave's two words of results. */
#define PROLOGUE(wave_number)                                                                      \
    wave_number "\ns_mov_b64 exec, 1\nv_mov_b32 v2, %d\nv_mov_b32 v3, 0\ns_lshl_b32 s5, s4, 3\n"   \
                "s_add_u32 s5, s5, %d\nv_mov_b32 v4, s5\nv_mov_b32 v5, 0\nv_mov_b32 v6, 1\n"
#define IN_GROUP PROLOGUE("v_readfirstlane_b32 s4, v0\ns_lshr_b32 s4, s4, %d")
#define IN_GROUP_VALUES __builtin_ctz(rig.lanes), COUNTER_ADDRESS, RESULTS_ADDRESS

/* Twice, each wave counts itself and then reads the count. */
#define TWO_ROUNDS                                                                                 \
    "flat_atomic_add v[2:3], v6\n%s\nflat_load_dword v8, v[2:3]\n%s\n"                             \
    "flat_atomic_add v[2:3], v6\n%s\nflat_load_dword v9, v[2:3]\n"                                 \
    "flat_store_dwordx2 v[4:5], v[8:9]"

static const uint32_t *run_waves(const struct snippet *code, unsigned groups, unsigned waves)
{
    const struct launch launch = {.rsrc2 = GROUP_ID_X_IN_S0,
                                  .grid = {groups * waves * rig.lanes, 1, 1},
                                  .group = {waves * rig.lanes, 1, 1}};
    memset(rig_host_pointer(COUNTER_ADDRESS), 0, sizeof(uint32_t));
    memset(rig_host_pointer(RESULTS_ADDRESS), 0, RESULTS_BYTES);
    expect_launch(code, &launch);
    return rig_host_pointer(RESULTS_ADDRESS);
}

static void expect_two_rounds(const uint32_t *results, unsigned waves, const char *what)
{
    for (unsigned wave = 0; wave < waves; wave++)
        expect(results[2 * wave] == waves && results[2 * wave + 1] == 2 * waves,
               "%s: wave %u counted %u and then %u", what, wave, results[2 * wave],
               results[2 * wave + 1]);
}

FAMILY(group_barriers)
{
    if (!rig_can_launch())
        return;
    const char *barrier = rig.major >= 12 ? "s_barrier_signal -1\ns_barrier_wait -1" : "s_barrier";
    struct snippets batch = {0};
    size_t all =
        snippets_add(&batch, IN_GROUP TWO_ROUNDS, IN_GROUP_VALUES, barrier, barrier, barrier);
    size_t one_ends = snippets_add(
        &batch, IN_GROUP "s_cmp_eq_u32 s4, %d\ns_cbranch_scc0 1\ns_endpgm\n" TWO_ROUNDS,
        IN_GROUP_VALUES, WAVES - 1, barrier, barrier, barrier);
    /* Between its signal and its wait, wave 0 waits for what the others do after theirs. */
    size_t split = snippets_add(
        &batch,
        IN_GROUP "s_barrier_signal -1\ns_cmp_eq_u32 s4, 0\ns_cbranch_scc0 6\n"
                 "flat_load_b32 v8, v[2:3] scope:SCOPE_DEV\nv_readfirstlane_b32 s6, v8\n"
                 "s_cmp_eq_u32 s6, 0\ns_cbranch_scc1 -6\ns_barrier_wait -1\n" TWO_ROUNDS,
        IN_GROUP_VALUES, barrier, barrier, barrier);
    snippets_assemble(&batch);

    rig_queue_open(COMPUTE_QUEUE);
    expect_two_rounds(run_waves(&batch.items[all], 1, WAVES), WAVES, "a barrier");
    expect_two_rounds(run_waves(&batch.items[one_ends], 1, WAVES), WAVES - 1, "a wave has ended");
    if (rig.major >= 12)
        expect_two_rounds(run_waves(&batch.items[split], 1, WAVES), WAVES, "a split barrier");
    rig_queue_close();
    snippets_free(&batch);
}

/* Barrier 5 is named once by the offset alone, and once with the help of M0. Its count is that of
 * the other waves. */
FAMILY(grid_barriers)
{
    if (rig.major >= 12 || !rig_can_launch())
        return;
    const char *barrier = "ds_gws_barrier v10 offset:2 gds";
    struct snippets batch = {0};
    size_t start = snippets_add(
        &batch, "s_mov_b32 m0, 0\nv_mov_b32 v10, %d\nds_gws_init v10 offset:5 gds", WAVES - 1);
    size_t meet = snippets_add(
        &batch,
        PROLOGUE("s_mov_b32 s4, s0") "s_mov_b32 m0, 0x30000\nv_mov_b32 v10, %d\n" TWO_ROUNDS,
        COUNTER_ADDRESS, RESULTS_ADDRESS, WAVES - 1, barrier, barrier, barrier);
    snippets_assemble(&batch);

    rig_queue_open(COMPUTE_QUEUE);
    run_waves(&batch.items[start], 1, 1);
    expect_two_rounds(run_waves(&batch.items[meet], WAVES, 1), WAVES, "a grid barrier");
    rig_queue_close();
    snippets_free(&batch);
}

/* The waves of a group share a compute unit, and each has a slot of its own on one of its SIMDs. */
FAMILY(hardware_ids)
{
    if (!rig_can_launch())
        return;
    const unsigned waves = 1024 / rig.lanes;
    const uint32_t slot_bits = rig.major >= 10 ? 0x31f : 0x3f;
    struct snippets batch = {0};
    snippets_add(&batch,
                 IN_GROUP
                 "s_getreg_b32 s6, hwreg(%d)\nv_mov_b32 v8, s6\nflat_store_dword v[4:5], v8",
                 IN_GROUP_VALUES, rig.major >= 10 ? 23 : 4);
    snippets_assemble(&batch);

    rig_queue_open(COMPUTE_QUEUE);
    const uint32_t *ids = run_waves(batch.items, 1, waves);
    for (unsigned wave = 1; wave < waves; wave++) {
        bool is_apart = true;
        for (unsigned other = 0; other < wave; other++)
            is_apart &= ids[2 * wave] != ids[2 * other];
        expect(is_apart && (ids[2 * wave] & ~slot_bits) == (ids[0] & ~slot_bits),
               "wave %u has the id %#x", wave, ids[2 * wave]);
    }
    rig_queue_close();
    snippets_free(&batch);
}
