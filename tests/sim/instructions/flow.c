/* Branches, calls, and the instructions that leave a lone wave as it was. */
#include "family.h"

enum {
    ON_SCC,
    ON_VCC,
    ON_EXEC,
    ALWAYS,
};

static const struct branch {
    const char *name;
    unsigned condition;
    bool if_set;
} branches[] = {
    {"s_branch", ALWAYS, true},          {"s_cbranch_scc0", ON_SCC, false},
    {"s_cbranch_scc1", ON_SCC, true},    {"s_cbranch_vccz", ON_VCC, false},
    {"s_cbranch_vccnz", ON_VCC, true},   {"s_cbranch_execz", ON_EXEC, false},
    {"s_cbranch_execnz", ON_EXEC, true},
};

/* Either snippet sets s0 to 1 if its branch is taken, and else to 2. */
static void run_branch(const struct snippet *snippet, const struct branch *branch)
{
    static const uint64_t masks[] = {0, 1, UINT64_C(1) << 31, UINT64_C(1) << 32, UINT64_C(1) << 63};
    for (size_t i = 0; i < LENGTH(masks) * LENGTH(masks); i++) {
        uint64_t vcc = masks[i % LENGTH(masks)], exec = masks[i / LENGTH(masks)] & rig_all_lanes();
        struct rig_registers before;
        fill_registers(&before);
        rig_set_pair(&before.s[RIG_VCC], vcc);
        rig_set_pair(&before.s[RIG_EXEC], exec);
        const bool is_set[] = {before.scc, vcc & rig_all_lanes(), exec, true};
        struct rig_registers after = before;
        after.s[0] = is_set[branch->condition] == branch->if_set ? 1 : 2;
        expect_run(snippet, &before, &after);
    }
}

FAMILY(branches)
{
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(branches); i++) {
        snippets_add(&batch, "%s 2\ns_mov_b32 s0, 2\ns_endpgm\ns_mov_b32 s0, 1", branches[i].name);
        snippets_add(&batch, "s_branch 2\ns_mov_b32 s0, 1\ns_endpgm\n%s -3\ns_mov_b32 s0, 2",
                     branches[i].name);
    }
    snippets_assemble(&batch);
    for (size_t i = 0; i < batch.count; i++)
        run_branch(&batch.items[i], &branches[i / 2]);
    snippets_free(&batch);
}

/* s[4:5] start as the address of the third instruction, and the second must never run. */
FAMILY(calls)
{
    static const struct {
        const char *first;
        int link; /* takes the address of the second instruction */
    } cases[] = {
        {"s_setpc_b64 s[4:5]", -1},
        {"s_swappc_b64 s[8:9], s[4:5]", 8},
        {"s_swappc_b64 s[4:5], s[4:5]", 4},
        {"s_call_b64 vcc, 1", RIG_VCC},
    };
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s\ns_trap 2\ns_getpc_b64 s[12:13]", cases[i].first);
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(cases) && !target_lacks(&batch.items[i]); i++) {
        struct rig_registers before;
        fill_registers(&before);
        rig_set_pair(&before.s[4], RIG_CODE_ADDRESS + 8);
        struct rig_registers after = before;
        if (cases[i].link >= 0)
            rig_set_pair(&after.s[cases[i].link], RIG_CODE_ADDRESS + 4);
        rig_set_pair(&after.s[12], RIG_CODE_ADDRESS + 12);
        expect_run(&batch.items[i], &before, &after);

        before.s[5] = 1;
        if (strstr(cases[i].first, "s[4:5]"))
            expect_stop(&batch.items[i], &before, "no code at this address");
    }
    snippets_free(&batch);
}

/* clang-format off */
static const char *const without_effect[] = {
    "s_nop 7", "v_nop", "v_nop_e64", "ds_nop", "v_pipeflush", "s_clause 1",
    "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)",
    "s_setprio 3", "s_wakeup", "s_sleep 1", "s_sleep_var s0", "s_trap 3",
    "s_incperflevel 1", "s_decperflevel 1", "s_ttracedata",
    "s_waitcnt vmcnt(0) lgkmcnt(1)", "s_waitcnt 0", "s_waitcnt_depctr 0xfffe",
    "s_waitcnt_vscnt null, 0", "s_waitcnt_vmcnt null, 1", "s_waitcnt_expcnt null, 0",
    "s_waitcnt_lgkmcnt null, 2", "s_wait_idle", "s_wait_event 0", "s_wait_alu 0xfffe",
    "s_wait_loadcnt 0", "s_wait_storecnt 1", "s_wait_samplecnt 0", "s_wait_bvhcnt 0",
    "s_wait_expcnt 0", "s_wait_dscnt 2", "s_wait_kmcnt 0", "s_wait_loadcnt_dscnt 0x101",
    "s_wait_storecnt_dscnt 0",
    "s_inst_prefetch 1", "s_set_inst_prefetch_distance 2",
    "s_prefetch_inst s[4:5], 16, s6, 3", "s_prefetch_inst_pc_rel 16, s6, 3",
    "s_prefetch_data s[4:5], 16, s6, 3", "s_prefetch_data_pc_rel 16, s6, 3",
    "s_icache_inv", "s_dcache_inv", "s_dcache_inv_vol", "s_dcache_wb", "s_dcache_wb_vol",
    "s_gl1_inv", "buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_gl0_inv", "buffer_gl1_inv",
    "buffer_wbl2", "buffer_invl2", "buffer_inv sc0 sc1",
    "global_inv scope:SCOPE_DEV", "global_wb scope:SCOPE_SYS", "global_wbinv",
    "s_barrier", "s_barrier_signal -1\ns_barrier_wait -1", "s_sendmsg sendmsg(MSG_INTERRUPT)",
};
/* clang-format on */

/* The move shows that the wave went on. */
FAMILY(no_effect)
{
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(without_effect); i++)
        snippets_add(&batch, "%s\ns_mov_b32 s0, 1", without_effect[i]);
    if (rig.major >= 11)
        snippets_add(&batch, "s_mov_b32 s0, 1\ns_sendmsg sendmsg(MSG_DEALLOC_VGPRS)");
    snippets_assemble(&batch);
    for (size_t i = 0; i < batch.count; i++) {
        struct rig_registers before;
        fill_registers(&before);
        struct rig_registers after = before;
        after.s[0] = 1;
        if (!target_lacks(&batch.items[i]))
            expect_run(&batch.items[i], &before, &after);
    }
    snippets_free(&batch);
}

/* A grid barrier is told how many other waves to wait for, by the first active lane. */
FAMILY(lone_grid_barrier)
{
    struct snippets batch = {0};
    snippets_add(&batch, "ds_gws_init v2 offset:1 gds\nds_gws_barrier v2 offset:1 gds");
    snippets_assemble(&batch);
    for (uint32_t others = 0; others < 2 && rig.major < 12; others++) {
        struct rig_registers before;
        fill_registers(&before);
        before.s[RIG_EXEC] &= ~7U;
        before.v[2][3] = others;
        if (others)
            expect_stop(batch.items, &before, "still running");
        else
            expect_run(batch.items, &before, &before);
    }
    snippets_free(&batch);
}

FAMILY(stops)
{
    static const char *const cases[][2] = {
        {"s_trap 2", "trapped"},
        {"s_set_gpr_idx_on s2, 2\nv_lshlrev_b64 v[4:5], 0, v[10:11]", "only for 32-bit operands"},
        {"s_sendmsg 2", "unknown message"},
        {"s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_TBA)", "unknown message"},
        {"s_barrier_signal 1", "unknown barrier"},
        {"s_barrier_wait 1", "unknown barrier"},
        {"s_setreg_imm32_b32 hwreg(1, 12, 1), 1", "unknown mode"},
        {"s_getreg_b32 s0, hwreg(63)", "unknown register"},
        {"s_setreg_b32 hwreg(63), s0", "unknown register"},
    };
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i][0]);
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct rig_registers before;
        fill_registers(&before);
        if (!target_lacks(&batch.items[i]))
            expect_stop(&batch.items[i], &before, cases[i][1]);
    }
    snippets_free(&batch);
}
