/* Unwinding takes several times as long as a small launch. But calls come from few places, and a
 * stack is the same as an earlier one if it is as deep, with the same return addresses in the same
 * slots. */
#include "report/stack.h"

#include <unwind.h>

#include "common/util.h"

enum {
    DEEPEST_STACK = 48,
    STACKS_REMEMBERED = 16,
};

struct trace {
    const void *top; /* NULL if a return address is in no known slot */
    const struct interned *stack;
    unsigned depth;
    const uintptr_t *slots[DEEPEST_STACK];
};

struct unwinding {
    struct trace *trace;
    const void *top;
    uintptr_t returns[DEEPEST_STACK];
};

/* Where a call does not push its return address, as on Arm, no stack is recognised. */
__attribute__((no_sanitize_address)) static _Unwind_Reason_Code
note_frame(struct _Unwind_Context *context, void *argument)
{
    struct unwinding *unwinding = argument;
    struct trace *trace = unwinding->trace;
    const uintptr_t *slot = (const uintptr_t *)_Unwind_GetCFA(context) - 1;
    uintptr_t address = _Unwind_GetIP(context);
    if (!address || (trace->depth == 0 && (const void *)slot < unwinding->top))
        return _URC_NO_REASON;
    if (*slot != address)
        trace->top = NULL;
    trace->slots[trace->depth] = slot;
    unwinding->returns[trace->depth++] = address;
    return trace->depth < DEEPEST_STACK ? _URC_NO_REASON : _URC_END_OF_STACK;
}

__attribute__((no_sanitize_address)) static bool still_holds(const struct trace *trace)
{
    for (unsigned i = 0; i < trace->depth; i++)
        if (*trace->slots[i] != ((const uintptr_t *)trace->stack->key)[i])
            return false;
    return true;
}

const struct interned *stack_of_this_thread(void)
{
    static struct intern_table stacks;
    static _Thread_local struct trace traces[STACKS_REMEMBERED];
    static _Thread_local unsigned made;
    const void *top = __builtin_frame_address(0);
    for (const struct trace *each = traces; each < traces + STACKS_REMEMBERED; each++)
        if (each->top == top && still_holds(each))
            return each->stack;

    struct trace trace = {.top = top};
    struct unwinding unwinding = {.trace = &trace, .top = top};
    _Unwind_Backtrace(note_frame, &unwinding);
    trace.stack = intern(&stacks, unwinding.returns, trace.depth * sizeof *unwinding.returns);
    traces[made++ % STACKS_REMEMBERED] = trace;
    return trace.stack;
}
