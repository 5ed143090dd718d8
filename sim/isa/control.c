/* Program flow, hardware registers and messages. */
#include <sched.h>

#include "check/report.h"
#include "common/clock.h"
#include "driver/events.h"
#include "isa/code.h"
#include "isa/emit.h"

enum {
    REGISTER_MODE = 1,
    REGISTER_TRAP_STATUS = 3,
    REGISTER_HW_ID = 4,
    REGISTER_MEMORY_BASES = 15,
    REGISTER_FLAT_SCRATCH_LOW = 20,
    REGISTER_FLAT_SCRATCH_HIGH = 21,
    REGISTER_HW_ID1 = 23,
    REGISTER_SHADER_CYCLES = 29,
    REGISTER_SHADER_CYCLES_HIGH = 30,

    MODE_FLOAT_BITS = 0xff,
    MODE_CLAMP_AND_IEEE = 0x300, /* always on, and gone from gfx12 */

    MESSAGE_INTERRUPT = 1,
    MESSAGE_FREE_REGISTERS = 3,
    MESSAGE_GET_REAL_TIME = 0x83,

    TRAP_DEBUG = 3,

    WORKGROUP_BARRIER = -1,
};

bool is_idle_instruction(const char *name)
{
    return after_any_prefix(name, "s_waitcnt s_wait_ s_prefetch_") ||
           names_include("s_nop v_nop ds_nop s_clause s_delay_alu s_setprio s_wakeup "
                         "s_inst_prefetch s_set_inst_prefetch_distance s_icache_inv "
                         "s_incperflevel s_decperflevel s_ttracedata v_pipeflush buffer_gl0_inv",
                         name);
}

static const struct step *end_turn(struct wave *wave, const struct step *resume)
{
    enum wave_state state = wave->polls ? WAVE_POLLING : WAVE_READY;
    wave->turn_left = TURN_LENGTH;
    wave->polls = false;
    return stop_wave(wave, state, resume);
}

static const struct step *find(const struct wave *wave, uint64_t address)
{
    return code_find(wave->group->kernel->code, address, wave->s[SLOT_MODE]);
}

/* Every loop passes here, so no wave can keep the others from running. */
INLINE const struct step *go_back_to(struct wave *wave, const struct step *target)
{
    return --wave->turn_left > 0 ? target : end_turn(wave, target);
}

static STEP(jump)
{
    const struct step *target = step->target;
    if (!target)
        ((struct step *)step)->target = target = find(wave, step->value);
    return step->value > step->pc ? target : go_back_to(wave, target);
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

static void put_pair(struct wave *wave, const struct step *step, uint64_t value)
{
    memcpy(at(wave, step->dst), &value, sizeof value);
}

static STEP(get_pc)
{
    put_pair(wave, step, step->value);
    return proceed(wave, step);
}

static STEP(swap_pc)
{
    uint64_t address = scalar_pair(at(wave, step->src[0]));
    put_pair(wave, step, step->value);
    return go_back_to(wave, find(wave, address));
}

static STEP(end_program)
{
    return stop_wave(wave, WAVE_ENDED, step);
}

static STEP(barrier)
{
    return stop_wave(wave, WAVE_AT_BARRIER, step + 1);
}

/* A wave that waits for the host keeps its turn. If more waves started meanwhile, they could take
 * more of the runtime's hostcall packets than a real GPU has waves. */
static STEP(sleep_briefly)
{
    if (wave->awaits_host && clock_now() < machine.deadline) {
        sched_yield();
        worker_drop_stale_windows(wave->worker);
        wave->turn_left = TURN_LENGTH;
        return proceed(wave, step);
    }
    wave->polls = true;
    return end_turn(wave, step + 1);
}

static STEP(interrupt_host)
{
    wave->awaits_host = true;
    events_interrupt();
    return proceed(wave, step);
}

static STEP(trap)
{
    stop(GPU_FAULT, &(struct site){wave, step->pc, NO_LANE},
         "the kernel trapped, as it does after a failed assert or on abort");
}

static STEP(read_cycles)
{
    put_pair(wave, step, clock_now());
    return proceed(wave, step);
}

static STEP(read_real_time)
{
    put_pair(wave, step, clock_gpu_ticks());
    return proceed(wave, step);
}

/* The value is hwreg(id, offset, width) as the instruction encodes it. */
struct register_field {
    unsigned id, offset, width;
};

static struct register_field decode_field(uint64_t value)
{
    return (struct register_field){bit_field(value, 0, 6), bit_field(value, 6, 5),
                                   bit_field(value, 11, 5) + 1};
}

static bool is_gfx12(const struct wave *wave)
{
    return wave->worker->gpu->target.major >= 12;
}

static uint32_t fixed_mode_bits(const struct wave *wave)
{
    return is_gfx12(wave) ? 0 : MODE_CLAMP_AND_IEEE;
}

static uint32_t read_register(const struct wave *wave, const struct step *step, unsigned id)
{
    uint32_t unit = wave->group->id[0] % COMPUTE_UNITS;
    switch (id) {
    case REGISTER_MODE:
        return (wave->s[SLOT_MODE] & MODE_FLOAT_BITS) | fixed_mode_bits(wave);
    case REGISTER_HW_ID:
        return wave->index / 4 | wave->index % 4 << 4 | unit << 8;
    case REGISTER_HW_ID1:
        return wave->index / 4 | wave->index % 4 << 8 | unit / 2 << 10;
    case REGISTER_MEMORY_BASES:
        return (uint32_t)(SHARED_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
    case REGISTER_TRAP_STATUS:
    case REGISTER_FLAT_SCRATCH_LOW: /* on gfx94x, the number of the die */
    case REGISTER_FLAT_SCRATCH_HIGH:
        return 0;
    case REGISTER_SHADER_CYCLES:
        return bit_field(clock_now(), 0, is_gfx12(wave) ? 32 : 20);
    case REGISTER_SHADER_CYCLES_HIGH:
        return bit_field(clock_now(), 32, 32);
    default:
        stop(CANNOT_SIMULATE, &(struct site){wave, step->pc, NO_LANE}, "unknown register");
    }
}

static STEP(get_register)
{
    struct register_field field = decode_field(step->value);
    *at(wave, step->dst) =
        bit_field(read_register(wave, step, field.id), field.offset, field.width);
    return proceed(wave, step);
}

static uint32_t with_field(uint32_t old, unsigned offset, unsigned width, uint32_t value)
{
    uint32_t mask = bit_field(UINT32_MAX, 0, width) << offset;
    return (old & ~mask) | (value << offset & mask);
}

static STEP(set_mode_register)
{
    struct register_field field = decode_field(step->value);
    uint32_t mode = with_field(read_register(wave, step, REGISTER_MODE), field.offset, field.width,
                               *at(wave, step->src[0]));
    if ((mode & ~MODE_FLOAT_BITS) != fixed_mode_bits(wave))
        stop(CANNOT_SIMULATE, &(struct site){wave, step->pc, NO_LANE}, "unknown mode %#x", mode);
    wave->s[SLOT_MODE] = with_field(wave->s[SLOT_MODE], 0, 8, mode);
    return proceed(wave, step);
}

/* Sets the four bits of the mode that start at the value. */
static STEP(set_mode_bits)
{
    wave->s[SLOT_MODE] =
        with_field(wave->s[SLOT_MODE], (unsigned)step->value, 4, *at(wave, step->src[0]));
    return proceed(wave, step);
}

static STEP(set_register_index)
{
    wave->s[SLOT_M0] = with_field(wave->s[SLOT_M0], 0, 8, *at(wave, step->src[0]));
    return proceed(wave, step);
}

static STEP(continue_in_new_mode)
{
    return find(wave, step->value);
}

static STEP(fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    return proceed(wave, step);
}

static uint32_t immediate(const struct emitter *e)
{
    return e->first_word & 0xffff;
}

static void simple(struct emitter *e, step_function *run)
{
    emit(e, run);
}

static void last_in_block(struct emitter *e, step_function *run)
{
    emit(e, run)->value = e->next_pc;
    e->ends_block = true;
}

void emit_jump(struct emitter *e, uint64_t address)
{
    emit(e, jump)->value = address;
    e->ends_block = true;
}

static void branch(struct emitter *e, step_function *run)
{
    emit(e, run)->value = e->next_pc + (uint64_t)(4 * (int16_t)immediate(e));
    e->ends_block = run == jump;
}

static void to_scalar(struct emitter *e, step_function *run)
{
    struct step *step = emit(e, run);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->value = run == get_pc ? e->next_pc : immediate(e);
}

/* s_setpc_b64 is s_swappc_b64 without a destination. */
static void indirect_jump(struct emitter *e, step_function *run)
{
    bool links = e->instruction->operand_count == 2;
    struct step *step = emit(e, run);
    step->dst = links ? scalar_destination(e, operand_at(e, 0)) : SCALAR_PLACE(SLOT_DISCARD);
    step->src[0] = scalar_source(e, operand_at(e, links), 'q');
    step->value = e->next_pc;
    e->ends_block = true;
}

static void call(struct emitter *e, step_function *run)
{
    to_scalar(e, get_pc);
    branch(e, run);
}

/* gfx12 splits a barrier in two. Here a wave arrives only when it waits, which is a legal delay
 * unless another wave needs its signal first. */
static void half_of_barrier(struct emitter *e, step_function *run)
{
    const struct operand *barrier = operand_at(e, 0);
    if (barrier->kind != OPERAND_INTEGER || (int16_t)barrier->integer != WORKGROUP_BARRIER)
        refuse(e, "unknown barrier");
    if (run)
        emit(e, run);
}

static void trap_unless_debug(struct emitter *e, step_function *run)
{
    if (immediate(e) != TRAP_DEBUG)
        last_in_block(e, run);
}

static void send_message(struct emitter *e, step_function *run)
{
    if (immediate(e) == MESSAGE_INTERRUPT)
        emit(e, run);
    else if (immediate(e) != MESSAGE_FREE_REGISTERS || e->target->major < 11)
        refuse(e, "unknown message");
}

static void ask_message(struct emitter *e, step_function *run)
{
    if ((e->first_word & 0xff) != MESSAGE_GET_REAL_TIME)
        refuse(e, "unknown message");
    to_scalar(e, run);
}

static void change_mode(struct emitter *e, step_function *run, place source, uint64_t value)
{
    struct step *step = emit(e, run);
    step->src[0] = source;
    step->value = value;
    last_in_block(e, continue_in_new_mode);
}

/* No trap is ever pending, and flat scratch needs no base where each wave has its own memory. */
static void set_register(struct emitter *e, step_function *run)
{
    unsigned id = decode_field(immediate(e)).id;
    if (id == REGISTER_MODE)
        change_mode(e, run, scalar_source(e, operand_at(e, 1), 'b'), immediate(e));
    else if (id != REGISTER_TRAP_STATUS && id != REGISTER_FLAT_SCRATCH_LOW &&
             id != REGISTER_FLAT_SCRATCH_HIGH)
        refuse(e, "unknown register");
}

static void round_mode(struct emitter *e, step_function *run)
{
    change_mode(e, run, constant_scalar(e, immediate(e)), MODE_ROUND_SINGLE);
}

static void denormal_mode(struct emitter *e, step_function *run)
{
    change_mode(e, run, constant_scalar(e, immediate(e)), MODE_DENORMAL_SINGLE);
}

static void register_index(struct emitter *e, step_function *run)
{
    emit(e, run)->src[0] = scalar_source(e, operand_at(e, 0), 'b');
}

static void indexing_on(struct emitter *e, step_function *run)
{
    register_index(e, set_register_index);
    change_mode(e, run, constant_scalar(e, bit_field(e->first_word, 8, 4)), MODE_INDEXED_OPERANDS);
}

static void indexing_off(struct emitter *e, step_function *run)
{
    change_mode(e, run, constant_scalar(e, 0), MODE_INDEXED_OPERANDS);
}

static void cache_control(struct emitter *e, step_function *run)
{
    has_modifier(e, "sc0");
    has_modifier(e, "sc1");
    has_modifier(e, "scope");
    emit(e, run);
}

static const struct translator translators[] = {
    {"s_endpgm", last_in_block, end_program},
    {"s_branch", branch, jump},
    {"s_cbranch_scc1", branch, if_scc},
    {"s_cbranch_scc0", branch, unless_scc},
    {"s_cbranch_vccnz", branch, if_vcc},
    {"s_cbranch_vccz", branch, unless_vcc},
    {"s_cbranch_execnz", branch, if_exec},
    {"s_cbranch_execz", branch, unless_exec},
    {"s_getpc_b64", to_scalar, get_pc},
    {"s_setpc_b64 s_swappc_b64", indirect_jump, swap_pc},
    {"s_call_b64", call, jump},
    {"s_barrier", simple, barrier},
    {"s_barrier_signal", half_of_barrier, NULL},
    {"s_barrier_wait", half_of_barrier, barrier},
    {"s_sleep s_sleep_var", simple, sleep_briefly},
    {"s_trap", trap_unless_debug, trap},
    {"s_sendmsg", send_message, interrupt_host},
    {"s_sendmsg_rtn_b64", ask_message, read_real_time},
    {"s_memtime", to_scalar, read_cycles},
    {"s_memrealtime", to_scalar, read_real_time},
    {"s_getreg_b32", to_scalar, get_register},
    {"s_setreg_b32 s_setreg_imm32_b32", set_register, set_mode_register},
    {"s_round_mode", round_mode, set_mode_bits},
    {"s_denorm_mode", denormal_mode, set_mode_bits},
    {"s_set_gpr_idx_on", indexing_on, set_mode_bits},
    {"s_set_gpr_idx_off", indexing_off, set_mode_bits},
    {"s_set_gpr_idx_idx", register_index, set_register_index},
    {"buffer_wbinvl1 buffer_wbinvl1_vol buffer_gl1_inv buffer_wbl2 buffer_invl2 "
     "buffer_inv s_dcache_inv s_dcache_inv_vol s_dcache_wb s_dcache_wb_vol s_gl1_inv "
     "global_inv global_wb global_wbinv",
     cache_control, fence},
};

bool translate_control(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
