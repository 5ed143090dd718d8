/* Results that are known without the definitions of this folder, and what must be refused. */
#include "operation.h"

enum {
    HIP_MODE = -1,
    FLUSH_MODE = 0, /* and neither IEEE nor DX10_CLAMP */
};

/* The sources are v1, v2 and v3, and v0 starts as 0xaaaabbbb. */
static const struct example {
    unsigned first_major, last_major;
    int mode;
    const char *text;
    uint32_t sources[3], result;
} examples[] = {
    /* 1 + 2 stays 3 in IEEE mode, and else becomes 6. */
    {8, 11, HIP_MODE, "v_add_f32 v0, 1.0, v1 mul:2", {0x40000000}, 0x40400000},
    {8, 11, FLUSH_MODE, "v_add_f32 v0, 1.0, v1 mul:2", {0x40000000}, 0x40c00000},
    {12, 12, HIP_MODE, "v_add_f32 v0, 1.0, v1 mul:2", {0x40000000}, 0x40c00000},
    /* 2.5 becomes 2 even when the mode rounds up. */
    {8, 12, UPWARD, "v_rndne_f32 v0, v1", {0x40200000}, 0x40000000},
    /* 1 + 2^-11 + 2^-34, and 1 + 2^-11 + 2^-80, are just above a tie of halves. */
    {10, 12, HIP_MODE, "v_fma_mixlo_f16 v0, v1, v1, v2", {0x3f800000, 0x3a000001}, 0xaaaa3c01},
    {10, 12, HIP_MODE, "v_fma_mixhi_f16 v0, v1, v1, v2", {0x2b800000, 0x3f801000}, 0x3c01bbbb},
    /* The high half is 2. LLVM may print this literal as the inline constant 2.0. */
    {10,
     12,
     HIP_MODE,
     ".long 0xcc0f4000\n.long 0x1801ff01\n.long 0x40000000",
     {0x3c003c00},
     0x42003c00},
    /* v_fma_mixlo_f16 v0, v1, v2, v3 quad_perm:[3,3,3,3], whose control LLVM 21 takes for a
       literal. */
    {11,
     12,
     HIP_MODE,
     ".long 0xcc210000\n.long 0x040e04fa\n.long 0xff00ff01\nv_not_b32 v0, v0",
     {0x3f800000, 0x3f800000},
     0x5555c3ff},
    /* No instruction takes more steps. SCC is read as a denormal or as 0. */
    {9,
     12,
     FLUSH_MODE | UPWARD << RIG_ROUND_DOUBLE_SHIFT,
     "v_pk_fma_f16 v0, src_scc, src_scc, src_scc neg_lo:[1,1,1] neg_hi:[1,1,1] clamp",
     {0},
     0},
    /* As seen on gfx1100. */
    {8,
     12,
     HIP_MODE,
     "v_div_fixup_f32 v0, v1, v2, v3",
     {0x7fc00000, 0xbf800000, 0x3f800000},
     0xff800000},
    {10, 12, HIP_MODE, "v_add_nc_u32 v0, v1, v2 clamp", {0xffffffff, 1}, 0xffffffff},
    /* From Mesa's list of the manuals' errors: the distance is unsigned. */
    {8, 12, HIP_MODE, "v_sad_u32 v0, v1, v2, v3", {0xfffffffb, 0, 0}, 0xfffffffb},
};

static void set_row(uint32_t *row, uint32_t value)
{
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        row[lane] = value;
}

static void check_example(const struct example *example, const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    if (example->mode != HIP_MODE)
        before.mode = (uint32_t)example->mode;
    set_row(before.v[0], 0xaaaabbbb);
    for (unsigned i = 0; i < LENGTH(example->sources); i++)
        set_row(before.v[1 + i], example->sources[i]);
    struct rig_registers after = before;
    set_row(after.v[0], example->result);
    expect_run(snippet, &before, &after);
}

/* v_cmpx_eq_u32_e64 s[38:39], v13, v11, as rocBLAS has it. From gfx10 on, only EXEC is written. */
static size_t add_cmpx_with_destination(struct snippets *batch)
{
    uint32_t first = rig.major < 10 ? 0xd0da0026 : rig.major == 10 ? 0xd4d20026 : 0xd4ca0026;
    return snippets_add(batch, ".long %#x\n.long 0x0002170d", first);
}

static void check_cmpx_with_destination(const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        before.v[13][lane] = lane;
    set_row(before.v[11], 1);
    struct rig_registers after = before;
    rig_set_pair(&after.s[RIG_EXEC], 2);
    if (rig.major < 10)
        rig_set_pair(&after.s[38], 2);
    expect_run(snippet, &before, &after);
}

/* No reference says what these do, or the references disagree. */
static const char *const refused[] = {
    "v_pk_mul_lo_u16 v0, v1, v2 clamp",
    "v_pk_lshlrev_b16 v0, v1, v2 clamp",
    "v_sad_u8 v0, v1, v2, v3 clamp",
    "v_dot2_f32_f16 v0, 1.0, v2, v3",
};

FAMILY(alu_examples)
{
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(examples); i++)
        snippets_add(&batch, "%s", examples[i].text);
    for (size_t i = 0; i < LENGTH(refused); i++)
        snippets_add(&batch, "%s", refused[i]);
    size_t cmpx = add_cmpx_with_destination(&batch);
    snippets_assemble(&batch);

    for (size_t i = 0; i < LENGTH(examples); i++)
        if (rig.major >= examples[i].first_major && rig.major <= examples[i].last_major)
            check_example(&examples[i], &batch.items[i]);
    struct rig_registers before;
    fill_registers(&before);
    for (size_t i = LENGTH(examples); i < cmpx; i++)
        if (!target_lacks(&batch.items[i]))
            expect_stop(&batch.items[i], &before, "unknown operand");
    check_cmpx_with_destination(&batch.items[cmpx]);
    snippets_free(&batch);
}
