/* Waits, cache policies and cache control. Here every access completes at once and there are no
 * caches, so these matter only to checkers, which get them as effects. Their meanings are those of
 * the memory model in LLVM's "User Guide for AMDGPU Backend". */
#include "isa/ordering.h"

#include <stdlib.h>

#include "isa/access.h"

static uint8_t claim_cache_bits(struct emitter *e)
{
    static const struct {
        const char *name;
        uint8_t bit;
    } modifiers[] = {{"glc", CACHE_GLC}, {"slc", CACHE_SLC}, {"dlc", CACHE_DLC}, {"scc", CACHE_SCC},
                     {"sc0", CACHE_SC0}, {"sc1", CACHE_SC1}, {"nt", CACHE_NT}};
    uint8_t bits = 0;
    for (size_t i = 0; i < LENGTH(modifiers); i++)
        if (claim_flag(e->instruction, modifiers[i].name))
            bits |= modifiers[i].bit;
    const char *hint = claim_text(e->instruction, "th");
    return hint && strstr(hint, "_NT") ? bits | CACHE_NT : bits;
}

/* From gfx94x on, a scope is spelled out in one of two ways. */
static enum scope claim_stated_scope(struct emitter *e, uint8_t cache_bits)
{
    const char *name = claim_text(e->instruction, "scope");
    if (name)
        return strstr(name, "SYS")   ? SCOPE_SYSTEM
               : strstr(name, "DEV") ? SCOPE_DEVICE
                                     : SCOPE_GROUP;
    if (cache_bits & CACHE_SC1)
        return cache_bits & CACHE_SC0 ? SCOPE_SYSTEM : SCOPE_DEVICE;
    return cache_bits & CACHE_SC0 ? SCOPE_GROUP : SCOPE_WAVE;
}

void claim_cache_policy(struct emitter *e, struct access_type *access)
{
    uint8_t bits = access->cache_bits = claim_cache_bits(e);
    access->scope = claim_stated_scope(e, bits);

    /* On an atomic, glc and sc0 ask for the old value. */
    if (access->direction == ATOMIC && target_has(e->target, SCOPE_IN_SC_BITS))
        access->scope = bits & CACHE_SC1 ? SCOPE_SYSTEM : SCOPE_DEVICE;
    else if (access->direction == ATOMIC && !target_has(e->target, SCOPE_MODIFIER))
        access->scope = SCOPE_DEVICE;
    else if (access->direction == LOAD && bits & CACHE_GLC)
        access->scope = target_has(e->target, DLC_MEANS_DEVICE_SCOPE) && !(bits & CACHE_DLC)
                            ? SCOPE_GROUP
                            : SCOPE_DEVICE;
}

void note_shared_counter(struct emitter *e)
{
    e->effects.counted_by |= 1 << COUNTER_SHARED;
}

void note_scalar_counter(struct emitter *e)
{
    e->effects.counted_by |=
        1 << (target_has(e->target, SCALAR_COUNTER) ? COUNTER_SCALAR : COUNTER_SHARED);
}

void note_counters(struct emitter *e, const struct access_type *access, bool has_result)
{
    bool counts_as_store = !has_result && target_has(e->target, STORE_COUNTER);
    if (access->is_scalar)
        note_scalar_counter(e);
    else if (access->is_flat || access->addressing == VIA_SHARED)
        note_shared_counter(e);
    if (!access->is_scalar && access->addressing != VIA_SHARED)
        e->effects.counted_by |= 1 << (counts_as_store ? COUNTER_STORES : COUNTER_LOADS);
}

/* Exports and images have counters too, which no instruction here uses. */
static void await(struct emitter *e, const char *name, unsigned long allowed)
{
    static const char *const prefixes[COUNTERS] = {
        [COUNTER_LOADS] = "vmcnt loadcnt",
        [COUNTER_STORES] = "vscnt storecnt",
        [COUNTER_SHARED] = "lgkmcnt dscnt",
        [COUNTER_SCALAR] = "kmcnt",
    };
    for (enum counter counter = 0; counter < COUNTERS; counter++) {
        if (!name || after_any_prefix(name, prefixes[counter])) {
            e->effects.awaited |= 1 << counter;
            e->effects.wait_allows[counter] = (uint8_t)MIN(allowed, UINT8_MAX);
        }
    }
}

static bool translate_wait(struct emitter *e)
{
    const struct instruction *instruction = e->instruction;
    const char *counter = after_any_prefix(instruction->name, "s_waitcnt_ s_wait_");
    uint32_t allowed = immediate_bits(e);
    if (strcmp(instruction->name, "s_waitcnt") == 0) {
        /* Each operand is like vmcnt(3). */
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const char *symbol = instruction->operands[i].symbol;
            if (symbol)
                await(e, symbol, strtoul(strchr(symbol, '(') + 1, NULL, 10));
        }
    } else if (!counter) {
        return false;
    } else if (strcmp(counter, "idle") == 0) {
        await(e, NULL, 0);
    } else if (strstr(counter, "_dscnt")) {
        await(e, counter, bit_field(allowed, 8, 6));
        await(e, "dscnt", bit_field(allowed, 0, 6));
    } else {
        await(e, counter, allowed);
    }
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        ignore_modifiers(e->instruction, instruction->modifiers[i].name);
    return true;
}

/* The host's cores have caches of their own kind, and may reorder a store with a later load. */
static STEP(host_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    return proceed(wave, step);
}

static bool translate_cache_control(struct emitter *e)
{
    static const struct control {
        const char *names;
        bool invalidates, writes_back, is_scalar;
        enum scope unless_stated;
    } controls[] = {
        {"buffer_gl0_inv", true, false, false, SCOPE_GROUP},
        {"buffer_wbinvl1 buffer_wbinvl1_vol buffer_gl1_inv s_gl1_inv", true, false, false,
         SCOPE_DEVICE},
        {"buffer_invl2", true, false, false, SCOPE_SYSTEM},
        {"buffer_inv global_inv", true, false, false, SCOPE_WAVE},
        {"buffer_wbl2", false, true, false, SCOPE_SYSTEM},
        {"global_wb", false, true, false, SCOPE_WAVE},
        {"global_wbinv", true, true, false, SCOPE_WAVE},
        {"s_dcache_inv s_dcache_inv_vol", false, false, true, SCOPE_WAVE},
        {"s_dcache_wb s_dcache_wb_vol", false, false, false, SCOPE_WAVE},
    };
    for (const struct control *each = controls; each < controls + LENGTH(controls); each++) {
        if (!names_include(each->names, e->instruction->name))
            continue;
        enum scope scope = claim_stated_scope(e, claim_cache_bits(e));
        if (scope == SCOPE_WAVE)
            scope = each->unless_stated;
        e->effects.invalidates = each->invalidates ? scope : SCOPE_WAVE;
        e->effects.writes_back = each->writes_back ? scope : SCOPE_WAVE;
        e->effects.invalidates_scalar_cache = each->is_scalar;
        if (after_prefix(e->instruction->name, "global_"))
            e->effects.counted_by |= 1 << (each->writes_back ? COUNTER_STORES : COUNTER_LOADS);
        /* A workgroup stays on one core. */
        if (scope != SCOPE_GROUP)
            emit(e, host_fence);
        return true;
    }
    return false;
}

bool translate_ordering(struct emitter *e)
{
    return translate_wait(e) || translate_cache_control(e);
}
