/* Scalar loads. */
#include "access.h"
#include "access_watch.h"

enum {
    OFFSET_SCALAR = 6,
};

static const struct size {
    const char *names[2]; /* before gfx11, and from then on */
    unsigned bytes, first_major;
    bool is_signed;
} sizes[] = {
    {{"dword", "b32"}, 4, 8, false},      {{"dwordx2", "b64"}, 8, 8, false},
    {{"dwordx4", "b128"}, 16, 8, false},  {{"dwordx8", "b256"}, 32, 8, false},
    {{"dwordx16", "b512"}, 64, 8, false}, {{NULL, "b96"}, 12, 12, false},
    {{NULL, "u8"}, 1, 12, false},         {{NULL, "i8"}, 1, 12, true},
    {{NULL, "u16"}, 2, 12, false},        {{NULL, "i16"}, 2, 12, true},
};

static const struct form {
    const char *offset;
    unsigned first_major;
    int32_t constant;
    int scalar; /* or -1 */
} forms[] = {
    {"0x0", 8, 0, -1},
    {"0xfffff", 8, 0xfffff, -1},
    {"s6", 8, 0, OFFSET_SCALAR},
    {"m0", 8, 0, RIG_M0},
    {"0x10 glc", 8, 16, -1},
    {"-0x100000", 9, -0x100000, -1},
    {"s6 offset:0x1236", 9, 0x1236, OFFSET_SCALAR},
    {"s6 offset:-0x8", 9, -8, OFFSET_SCALAR},
    {"0x7ffffc scope:SCOPE_SYS", 12, 0x7ffffc, -1},
};

/* Odd forms load over their own address. */
static unsigned result_of(const struct form *form)
{
    return (form - forms) % 2 ? ADDRESS_SCALAR : 16;
}

/* Each part of the address loses its low bits by itself. */
static void run_load(const struct snippet *snippet, const struct size *size,
                     const struct form *form, uint32_t offset)
{
    static struct state before, after;
    uint32_t alignment = MIN(size->bytes, 4);
    uint32_t scalar = form->scalar < 0 ? 0 : (uint32_t)random_next(&random_state) | 8;
    fill_state(&before);
    if (form->scalar >= 0)
        before.registers.s[form->scalar] = scalar;
    rig_set_pair(&before.registers.s[RIG_EXEC], random_below(&random_state, 2));
    rig_set_pair(&before.registers.s[ADDRESS_SCALAR],
                 (uint64_t)AREA_ADDRESS + offset - (scalar & -alignment) -
                     (int64_t)(form->constant & -(int32_t)alignment));

    after = before;
    uint32_t *result = &after.registers.s[result_of(form)];
    const uint8_t *source = &before.global[offset & -alignment];
    *result = size->is_signed && source[size->bytes - 1] & 0x80 ? UINT32_MAX : 0;
    memcpy(result, source, size->bytes);
    watch_accesses(true);
    expect_state(snippet, &before, &after, "scalar");
    expect_shown(snippet, 1, &(struct location){IN_GLOBAL, offset & -alignment, size->bytes});
    watch_accesses(false);
}

static bool is_possible(const struct size *size, const struct form *form)
{
    return rig.major >= MAX(size->first_major, form->first_major) &&
           !(rig.major >= 12 && strstr(form->offset, "glc"));
}

FAMILY(scalar_loads)
{
    struct snippets batch = {0};
    for (const struct size *size = sizes; size < sizes + LENGTH(sizes); size++)
        for (const struct form *form = forms; form < forms + LENGTH(forms); form++)
            if (is_possible(size, form))
                snippets_add(&batch, "s_load_%s s[%u:%u], s[4:5], %s", size->names[rig.major >= 11],
                             result_of(form), result_of(form) + howmany(size->bytes, 4) - 1,
                             form->offset);
    snippets_assemble(&batch);

    const struct snippet *snippet = batch.items;
    for (const struct size *size = sizes; size < sizes + LENGTH(sizes); size++) {
        struct rig_registers past_the_end;
        fill_registers(&past_the_end);
        rig_set_pair(&past_the_end.s[ADDRESS_SCALAR],
                     AREA_ADDRESS + AREA_BYTES - size->bytes + MIN(size->bytes, 4));
        if (is_possible(size, forms))
            expect_stop(snippet, &past_the_end, "read of");
        for (const struct form *form = forms; form < forms + LENGTH(forms); form++) {
            if (!is_possible(size, form))
                continue;
            for (uint32_t skew = 0; skew < 4; skew++)
                run_load(snippet, size, form, 4 * random_below(&random_state, 1000) + skew);
            run_load(snippet++, size, form, AREA_BYTES - size->bytes);
        }
    }
    snippets_free(&batch);
}
