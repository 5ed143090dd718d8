/* Branches, calls, barriers, traps and the end of a wave. */
#include "isa/code.h"
#include "isa/emit.h"
#include "report/finding.h"

enum {
    TRAP_DEBUG = 3,
    WORKGROUP_BARRIER = -1,
};

/* Every loop passes here, so no wave can keep the others from running. */
INLINE const struct step *go_back_to(struct wave *wave, const struct step *target)
{
    return --wave->turn_left > 0 ? target : end_turn(wave, target);
}

static STEP(jump)
{
    const struct step *target = step->target;
    if (!target)
        ((struct step *)step)->target = target = code_for_wave(wave, step->given.address);
    return step->given.address > step->pc ? target : go_back_to(wave, target);
}

INLINE bool any_lane(const struct wave *wave, unsigned slot)
{
    return wave->s[slot] || (wave->lanes > HALF_WAVE && wave->s[slot + 1]);
}

#define BRANCH(name, condition)                                                                    \
    static STEP(name)                                                                              \
    {                                                                                              \
        return (condition) ? jump(wave, step) : proceed(wave, step);                               \
    }

BRANCH(if_scc, wave->s[SLOT_SCC])
BRANCH(unless_scc, !wave->s[SLOT_SCC])
BRANCH(if_vcc, any_lane(wave, SLOT_VCC))
BRANCH(unless_vcc, !any_lane(wave, SLOT_VCC))
BRANCH(if_exec, any_lane(wave, SLOT_EXEC))
BRANCH(unless_exec, !any_lane(wave, SLOT_EXEC))

static STEP(get_pc)
{
    store_scalar_pair(wave, step->dst, step->given.address);
    return proceed(wave, step);
}

/* A jump that keeps no return address is a return, a tail call or a long branch. */
static void follow_calls(struct wave *wave, const struct step *step, uint64_t address)
{
    unsigned depth = wave->call_depth;
    if (step->dst != SCALAR_PLACE(SLOT_DISCARD)) {
        if (depth < CALLS_FOLLOWED)
            wave->calls[depth] = (struct call){step->given.address, wave->s[FRAME_POINTER]};
        wave->call_depth++;
    } else if (depth > CALLS_FOLLOWED ||
               (depth && wave->calls[depth - 1].return_address == address)) {
        wave->call_depth--;
    }
}

static STEP(swap_pc)
{
    uint64_t address = scalar_pair(words_at(wave, step->src[0]));
    follow_calls(wave, step, address);
    store_scalar_pair(wave, step->dst, step->given.address);
    return go_back_to(wave, code_for_wave(wave, address));
}

static STEP(end_wave)
{
    return stop_wave(wave, WAVE_ENDED, step);
}

static STEP(barrier)
{
    return stop_wave(wave, WAVE_AT_BARRIER, step + 1);
}

/* gfx12 splits a barrier in two, and a wave may work on between the halves. */
static STEP(signal_barrier)
{
    wave->barrier_phase = BARRIER_SIGNALLED;
    return proceed(wave, step);
}

static STEP(await_barrier)
{
    bool is_open = wave->barrier_phase == BARRIER_COMPLETE;
    wave->barrier_phase = BEFORE_BARRIER;
    return is_open ? proceed(wave, step) : barrier(wave, step);
}

static STEP(trap)
{
    stop(GPU_FAULT, SITE(wave, step->pc, NO_LANE),
         "the kernel trapped, as it does after a failed assert or on abort");
}

static void last_in_block(struct emitter *e, step_function *run)
{
    emit(e, run)->given.address = e->next_pc;
    e->ends_block = true;
}

void emit_jump(struct emitter *e, uint64_t address)
{
    emit(e, jump)->given.address = address;
    e->ends_block = true;
}

static void branch(struct emitter *e, step_function *run)
{
    emit(e, run)->given.address = e->next_pc + (uint64_t)(4 * (int16_t)immediate_bits(e));
    e->ends_block = run == jump;
    e->effects.control = CONTROL_BRANCH;
}

static void branch_on_scc(struct emitter *e, step_function *run)
{
    note_read(e, SLOT_SCC, 1);
    branch(e, run);
    last_step(e)->src[0] = SCALAR_PLACE(SLOT_SCC);
    last_step(e)->flow = (struct data_flow){.rule = FLOW_BRANCH, .source_words = {1}};
}

static void branch_on_mask(struct emitter *e, step_function *run)
{
    unsigned slot = run == if_vcc || run == unless_vcc ? SLOT_VCC : SLOT_EXEC;
    note_read(e, slot, mask_words(e));
    branch(e, run);
    last_step(e)->src[0] = SCALAR_PLACE(slot);
    last_step(e)->flow =
        (struct data_flow){.rule = slot == SLOT_VCC ? FLOW_BRANCH : FLOW_EXEC_BRANCH,
                           .source_words = {(uint8_t)mask_words(e)},
                           .jumps_if_active = run == if_exec};
}

static void next_address(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->given.address = e->next_pc;
}

/* s_setpc_b64 is s_swappc_b64 without a destination. */
static void indirect_jump(struct emitter *e, step_function *run)
{
    bool links = e->instruction->operand_count == 2;
    struct step *step = emit(e, run);
    step->dst = links ? scalar_destination(e, operand_at(e, 0)) : SCALAR_PLACE(SLOT_DISCARD);
    step->src[0] = scalar_source(e, operand_at(e, links), 'q');
    step->given.address = e->next_pc;
    step->flow = (struct data_flow){.rule = FLOW_CALL, .source_words = {2}, .result_words = 2};
    e->ends_block = true;
    e->effects.control = CONTROL_CALL;
    e->effects.returns_here = links;
    if (operand_at(e, links)->kind == OPERAND_SCALAR)
        e->effects.target_register = (int16_t)operand_at(e, links)->index;
}

static void call(struct emitter *e, step_function *run)
{
    next_address(e, get_pc);
    branch(e, run);
    e->effects.control = CONTROL_CALL;
    e->effects.returns_here = true;
}

static void whole_barrier(struct emitter *e, step_function *run)
{
    emit(e, run);
    e->effects.control = CONTROL_BARRIER;
}

static void half_of_barrier(struct emitter *e, step_function *run)
{
    const struct operand *barrier = operand_at(e, 0);
    if (barrier->kind != OPERAND_INTEGER || (int16_t)barrier->integer != WORKGROUP_BARRIER)
        refuse(e, "unknown barrier");
    emit(e, run);
    if (run == signal_barrier)
        e->effects.control = CONTROL_BARRIER;
}

static void trap_unless_debug(struct emitter *e, step_function *run)
{
    if (immediate_bits(e) != TRAP_DEBUG)
        last_in_block(e, run);
}

static const struct translator translators[] = {
    {"s_endpgm", last_in_block, end_wave},
    {"s_branch", branch, jump},
    {"s_cbranch_scc1", branch_on_scc, if_scc},
    {"s_cbranch_scc0", branch_on_scc, unless_scc},
    {"s_cbranch_vccnz", branch_on_mask, if_vcc},
    {"s_cbranch_vccz", branch_on_mask, unless_vcc},
    {"s_cbranch_execnz", branch_on_mask, if_exec},
    {"s_cbranch_execz", branch_on_mask, unless_exec},
    {"s_getpc_b64", next_address, get_pc},
    {"s_setpc_b64 s_swappc_b64", indirect_jump, swap_pc},
    {"s_call_b64", call, jump},
    {"s_barrier", whole_barrier, barrier},
    {"s_barrier_signal", half_of_barrier, signal_barrier},
    {"s_barrier_wait", half_of_barrier, await_barrier},
    {"s_trap", trap_unless_debug, trap},
};

bool translate_flow(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
