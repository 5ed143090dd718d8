/* The registers behind s_getreg and s_setreg, and the clocks. */
#include "access.h"

static uint32_t with_bits(uint32_t old, unsigned first, unsigned width, uint32_t value)
{
    for (unsigned bit = 0; bit < width; bit++)
        old = (old & ~(1U << (first + bit))) | (value >> bit & 1) << (first + bit);
    return old;
}

/* Each writes a field of the mode, from s0 or from a constant. */
static const struct mode_write {
    const char *text;
    unsigned first, width;
    int64_t constant; /* or -1 */
} mode_writes[] = {
    {"s_setreg_b32 hwreg(1, 0, 8), s0", 0, 8, -1},
    {"s_setreg_b32 hwreg(1, 4, 2), s0", 4, 2, -1},
    {"s_setreg_b32 hwreg(1, 7, 1), s0", 7, 1, -1},
    {"s_setreg_imm32_b32 hwreg(1, 2, 4), 0xfff9", 2, 4, 9},
    {"s_setreg_imm32_b32 hwreg(1, 0, 2), 3", 0, 2, 3},
    {"s_round_mode 6", 0, 4, 6},
    {"s_denorm_mode 9", 4, 4, 9},
};

/* The sums after the write show that it took effect. 1 + 2^-30 grows only when rounded up, and a
 * denormal survives only where it is kept both as input and as result. */
FAMILY(mode_register)
{
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(mode_writes); i++)
        snippets_add(&batch,
                     "%s\ns_getreg_b32 s1, hwreg(1)\ns_getreg_b32 s2, hwreg(1, 3, 4)\n"
                     "v_add_f32 v0, 1.0, v0\nv_mul_f32 v1, 1.0, v1",
                     mode_writes[i].text);
    snippets_assemble(&batch);
    for (size_t i = 0; i < 16 * batch.count; i++) {
        const struct mode_write *write = &mode_writes[i / 16];
        struct rig_registers before;
        fill_registers(&before);
        before.mode ^= random_below(&random_state, 256);
        rig_set_pair(&before.s[RIG_EXEC], 1);
        before.v[0][0] = 0x30800000;
        before.v[1][0] = 5;

        struct rig_registers after = before;
        after.mode = with_bits(before.mode, write->first, write->width,
                               write->constant < 0 ? before.s[0] : (uint32_t)write->constant);
        after.s[1] = after.mode;
        after.s[2] = after.mode >> 3 & 15;
        after.v[0][0] = 0x3f800000 + (bit_field(after.mode, RIG_ROUND_SINGLE_SHIFT, 2) == 1);
        after.v[1][0] = bit_field(after.mode, RIG_DENORMAL_SINGLE_SHIFT, 2) == 3 ? 5 : 0;
        if (!target_lacks(&batch.items[i / 16]))
            expect_run(&batch.items[i / 16], &before, &after);
    }
    snippets_free(&batch);
}

static void test_apertures(const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    struct rig_registers after = before;
    rig_set_pair(&after.s[0], FLAT_SHARED);
    rig_set_pair(&after.s[2], FLAT_SHARED + UINT32_MAX);
    rig_set_pair(&after.s[4], FLAT_PRIVATE);
    rig_set_pair(&after.s[6], FLAT_PRIVATE + UINT32_MAX);
    if (rig.major < 12) {
        after.s[8] = FLAT_PRIVATE >> 48;
        after.s[9] = FLAT_SHARED >> 48;
    }
    expect_run(snippet, &before, &after);
}

static void test_scratch_base(const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    struct rig_registers after = before;
    after.s[2] = after.s[RIG_FLAT_SCRATCH] = before.s[0];
    after.s[3] = after.s[RIG_FLAT_SCRATCH + 1] =
        with_bits(before.s[RIG_FLAT_SCRATCH + 1], 4, 8, before.s[1]);
    expect_run(snippet, &before, &after);
}

static void test_reads_zero(const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    struct rig_registers after = before;
    after.s[0] = 0;
    expect_run(snippet, &before, &after);
}

static void test_is_unknown(const struct snippet *snippet)
{
    struct rig_registers before;
    fill_registers(&before);
    expect_stop(snippet, &before, "unknown register");
}

/* A number names different registers in different generations. */
FAMILY(other_registers)
{
#define APERTURES                                                                                  \
    "s_mov_b64 s[0:1], src_shared_base\ns_mov_b64 s[2:3], src_shared_limit\n"                      \
    "s_mov_b64 s[4:5], src_private_base\ns_mov_b64 s[6:7], src_private_limit"
    const struct {
        bool applies;
        void (*test)(const struct snippet *snippet);
        const char *text;
    } cases[] = {
        {rig.major >= 9 && rig.major < 12, test_apertures,
         APERTURES "\ns_getreg_b32 s8, hwreg(15, 0, 16)\ns_getreg_b32 s9, hwreg(15, 16, 16)"},
        {rig.major >= 12, test_apertures, APERTURES},
        {rig.major == 10, test_scratch_base,
         "s_setreg_b32 hwreg(20), s0\ns_setreg_b32 hwreg(21, 4, 8), s1\n"
         "s_getreg_b32 s2, hwreg(20)\ns_getreg_b32 s3, hwreg(21)"},
        /* The exceptions that have happened, once cleared; and the number of the only die. */
        {rig.major < 12, test_reads_zero,
         "s_setreg_imm32_b32 hwreg(3, 0, 9), 0\ns_getreg_b32 s0, hwreg(3, 0, 9)"},
        {is_gfx94x(), test_reads_zero, "s_getreg_b32 s0, hwreg(20, 0, 4)"},
        {rig.major >= 11, test_is_unknown, "s_getreg_b32 s0, hwreg(4)"},
        {rig.major < 10, test_is_unknown, "s_getreg_b32 s0, hwreg(21)"},
        {rig.major < 10, test_is_unknown, "s_getreg_b32 s0, hwreg(23)"},
        {rig.major < 10, test_is_unknown, "s_getreg_b32 s0, hwreg(29)"},
        {rig.major < 12, test_is_unknown, "s_getreg_b32 s0, hwreg(30)"},
        {true, test_is_unknown, "s_setreg_b32 hwreg(15), s0"},
    };
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i].text);
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (cases[i].applies)
            cases[i].test(&batch.items[i]);
    snippets_free(&batch);
}

/* The driver reports a shader clock of 1 GHz and a real-time clock of 100 MHz. Each reading must
 * lie between two of the host's. */
FAMILY(clocks)
{
    const struct {
        const char *text;
        bool applies;
        unsigned tick, first_bit, bits;
    } cases[] = {
        {"s_memtime s[0:1]", rig.major < 11, 1, 0, 64},
        {"s_memrealtime s[0:1]", rig.major < 11, 10, 0, 64},
        {"s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)", rig.major >= 11, 10, 0, 64},
        {"s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_REALTIME)", rig.major >= 11, 10, 0, 32},
        {"s_getreg_b32 s0, hwreg(29)", rig.major * 10 + rig.minor >= 103, 1, 0,
         rig.major >= 12 ? 32 : 20},
        {"s_getreg_b32 s0, hwreg(30)", rig.major >= 12, 1, 32, 32},
    };
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i].text);
    snippets_assemble(&batch);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        if (!cases[i].applies)
            continue;
        struct rig_registers before;
        fill_registers(&before);
        struct rig_registers after = before;
        uint64_t earliest = host_nanoseconds() / cases[i].tick >> cases[i].first_bit;
        const char *fault = run_snippet(&batch.items[i], &after);
        uint64_t latest = host_nanoseconds() / cases[i].tick >> cases[i].first_bit;

        uint64_t mask = UINT64_MAX >> (64 - cases[i].bits);
        uint64_t reading = cases[i].bits == 64 ? rig_pair(after.s) : after.s[0];
        memcpy(before.s, after.s, cases[i].bits == 64 ? 8 : 4);
        if (!fault)
            fault = first_difference(&before, &after);
        expect(!fault && reading <= mask && ((reading - earliest) & mask) <= latest - earliest,
               "%s: %s", cases[i].text, fault ? fault : "the time is wrong");
    }
    snippets_free(&batch);
}
