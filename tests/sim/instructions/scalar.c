/* The scalar ALU. */
#include "family.h"

FAMILY(scalar)
{
    struct snippets batch = {0};
    size_t move = snippets_add(&batch, "s_mov_b32 s1, s2");
    size_t illegal = snippets_add(&batch, "s_nop 0\n.long 0xffffffff");
    snippets_assemble(&batch);

    struct rig_registers before;
    fill_registers(&before);
    struct rig_registers after = before;
    after.s[1] = before.s[2];
    expect_run(&batch.items[move], &before, &after);
    expect_stop(&batch.items[illegal], &before, "illegal instruction");
    snippets_free(&batch);
}
