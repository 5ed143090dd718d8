/* What checkers are told of waits, counters and caches, by the memory model in LLVM's AMDGPUUsage.
 * None of it changes a result here. */
#include <stdio.h>
#include <stdlib.h>

#include "family.h"
#include "wave/observer.h"

static bool is_watching;
static FILE *description;

static const char *const counter_names[COUNTERS] = {
    [COUNTER_LOADS] = "loads",
    [COUNTER_STORES] = "stores",
    [COUNTER_SHARED] = "shared",
    [COUNTER_SCALAR] = "scalar",
};
static const char *const scope_names[] = {
    [SCOPE_WAVE] = "wave",
    [SCOPE_GROUP] = "group",
    [SCOPE_DEVICE] = "device",
    [SCOPE_SYSTEM] = "system",
};

static void describe_effects(void *state, struct wave *wave, const struct effects *effects)
{
    (void)state, (void)wave;
    for (unsigned i = 0; i < COUNTERS; i++) {
        if (effects->counted_by >> i & 1)
            fprintf(description, " +%s", counter_names[i]);
        if (effects->awaited >> i & 1)
            fprintf(description, " %s<=%u", counter_names[i], effects->wait_allows[i]);
    }
    if (effects->invalidates != SCOPE_WAVE)
        fprintf(description, " invalidate:%s", scope_names[effects->invalidates]);
    if (effects->writes_back != SCOPE_WAVE)
        fprintf(description, " write-back:%s", scope_names[effects->writes_back]);
    if (effects->invalidates_scalar_cache)
        fputs(" invalidate:scalar", description);
}

static void describe_scope(void *state, struct wave *wave, const struct access *access)
{
    (void)state, (void)wave;
    if (access->type->scope != SCOPE_WAVE)
        fprintf(description, " scope:%s", scope_names[access->type->scope]);
}

static bool is_wanted(void)
{
    return is_watching;
}

OBSERVER = {
    .is_wanted = is_wanted,
    .instruction = describe_effects,
    .access = describe_scope,
    .spaces = 1 << GLOBAL,
};

/* Each holds from one processor to another, as hexadecimal numbers. */
static const struct ordering_case {
    unsigned first, last;
    const char *text, *expected;
} cases[] = {
    {0x800, 0x11ff, "s_waitcnt vmcnt(3)", "loads<=3"},
    {0x800, 0x11ff, "s_waitcnt lgkmcnt(2) expcnt(1)", "shared<=2"},
    {0x900, 0x11ff, "s_waitcnt vmcnt(40) lgkmcnt(0)", "loads<=40 shared<=0"},
    {0x1000, 0x11ff, "s_waitcnt_vscnt null, 5", "stores<=5"},
    {0x1000, 0x11ff, "s_waitcnt_vmcnt null, 6", "loads<=6"},
    {0x1000, 0x11ff, "s_waitcnt_lgkmcnt null, 7", "shared<=7"},
    {0x1000, 0x11ff, "s_waitcnt_expcnt null, 0\ns_waitcnt_depctr 0\ns_waitcnt vmcnt(1)",
     "loads<=1"},
    {0x1100, 0x12ff, "s_wait_idle", "loads<=0 stores<=0 shared<=0 scalar<=0"},
    {0x1200, 0x12ff, "s_wait_loadcnt 1\ns_wait_storecnt 2", "loads<=1 stores<=2"},
    {0x1200, 0x12ff, "s_wait_dscnt 3\ns_wait_kmcnt 4", "shared<=3 scalar<=4"},
    {0x1200, 0x12ff, "s_wait_loadcnt_dscnt 0x502", "loads<=5 shared<=2"},
    {0x1200, 0x12ff, "s_wait_storecnt_dscnt 0x103", "stores<=1 shared<=3"},

    {0x800, 0x12ff, "flat_load_dword v8, v[2:3]", "+loads +shared"},
    {0x800, 0x12ff, "ds_bpermute_b32 v8, v9, v10", "+shared"},
    {0x800, 0x12ff, "ds_write2_b32 v3, v8, v9 offset1:1", "+shared"},
    {0x900, 0x9ff, "global_store_dword v[2:3], v8, off", "+loads"},
    {0x1000, 0x12ff, "global_store_dword v[2:3], v8, off", "+stores"},
    {0x800, 0x11ff, "s_load_dword s8, s[4:5], 0", "+shared"},
    {0x1200, 0x12ff, "s_load_b32 s8, s[4:5], 0", "+scalar"},
    {0x800, 0x11ff, "ds_gws_init v8 gds", "+shared"},
    {0x800, 0x11ff, "s_sendmsg sendmsg(MSG_INTERRUPT)", "+shared"},
    {0x800, 0x10ff, "s_memtime s[8:9]", "+shared"},
    {0x800, 0x10ff, "s_memrealtime s[8:9]", "+shared"},
    {0x1100, 0x11ff, "s_sendmsg_rtn_b64 s[8:9], sendmsg(MSG_RTN_GET_REALTIME)", "+shared"},
    {0x1200, 0x12ff, "s_sendmsg_rtn_b32 s8, sendmsg(MSG_RTN_GET_REALTIME)", "+scalar"},

    {0x900, 0x90a, "global_load_dword v8, v[2:3], off glc", "+loads scope:device"},
    {0x940, 0x94f, "global_load_dword v8, v[2:3], off sc0", "+loads scope:group"},
    {0x940, 0x94f, "global_load_dword v8, v[2:3], off sc1", "+loads scope:device"},
    {0x940, 0x94f, "global_store_dword v[2:3], v8, off sc0 sc1", "+loads scope:system"},
    {0x940, 0x94f, "global_atomic_add v8, v[2:3], v8, off sc0 sc1", "+loads scope:system"},
    {0x1000, 0x10ff, "global_load_dword v8, v[2:3], off glc", "+loads scope:group"},
    {0x1000, 0x10ff, "global_load_dword v8, v[2:3], off glc dlc", "+loads scope:device"},
    {0x1100, 0x11ff, "global_load_b32 v8, v[2:3], off glc", "+loads scope:device"},
    {0x1000, 0x11ff, "global_atomic_add v[2:3], v8, off", "+stores scope:device"},
    {0x1000, 0x11ff, "global_atomic_add v8, v[2:3], v8, off glc", "+loads scope:device"},
    {0x1200, 0x12ff, "global_load_b32 v8, v[2:3], off scope:SCOPE_SE", "+loads scope:group"},
    {0x1200, 0x12ff, "global_store_b32 v[2:3], v8, off scope:SCOPE_SYS", "+stores scope:system"},

    {0x800, 0x12ff, "s_dcache_inv", "invalidate:scalar"},
    {0x800, 0x90a, "buffer_wbinvl1_vol", "invalidate:device"},
    {0x90a, 0x90a, "buffer_wbl2\nbuffer_invl2", "write-back:system invalidate:system"},
    {0x940, 0x94f, "buffer_wbl2 sc1\nbuffer_inv sc0 sc1", "write-back:device invalidate:system"},
    {0x1000, 0x11ff, "buffer_gl0_inv\nbuffer_gl1_inv", "invalidate:group invalidate:device"},
    {0x1200, 0x12ff, "global_inv scope:SCOPE_DEV", "+loads invalidate:device"},
    {0x1200, 0x12ff, "global_wb scope:SCOPE_SYS", "+stores write-back:system"},
};

static void run_case(const struct snippet *snippet, const char *expected)
{
    struct rig_registers registers;
    fill_registers(&registers);
    rig_set_pair(&registers.s[RIG_EXEC], 1);
    rig_set_pair(&registers.s[4], RIG_DATA_ADDRESS);
    registers.v[2][0] = RIG_DATA_ADDRESS;
    registers.v[3][0] = 0;

    char told[128] = "";
    description = fmemopen(told, sizeof told, "w");
    const char *fault = run_snippet(snippet, &registers);
    fclose(description);
    expect(!fault && strcmp(told + 1, expected) == 0, "%s: not \"%s\" but: %s", snippet->text,
           expected, fault ? fault : told);
}

FAMILY(ordering)
{
    unsigned processor = (unsigned)strtoul(rig.target + strlen("gfx"), NULL, 16);
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i].text);
    snippets_assemble(&batch);
    is_watching = true;
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (cases[i].first <= processor && processor <= cases[i].last)
            run_case(&batch.items[i], cases[i].expected);
    is_watching = false;
    snippets_free(&batch);
}
