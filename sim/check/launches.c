/* Notices whether any of the program's kernels ran, so that a run with none does not pass for a
 * checked one. */
#include <stdlib.h>

#include "common/run.h"
#include "report/symbols.h"
#include "wave/observer.h"

static bool is_wanted(void)
{
    return membership.run && (settings.check || membership.run->outcomes[HINT]);
}

static void note_launch(const void *queue, const struct kernel *kernel)
{
    /* Finding a name means reading a code object. */
    static _Thread_local uint64_t known_entry, known_serial;
    (void)queue;
    if (membership.run->ran_kernel ||
        (kernel->entry == known_entry && kernel->code_serial == known_serial))
        return;
    known_entry = kernel->entry;
    known_serial = kernel->code_serial;

    if (!is_runtime_kernel(kernel->entry))
        membership.run->ran_kernel = true;
}

OBSERVER = {.is_wanted = is_wanted, .launch = note_launch};
