/* The registers beside the general ones: the mode, the clocks, and where a wave runs. */
#include "common/clock.h"
#include "isa/code.h"
#include "isa/ordering.h"
#include "report/finding.h"

enum {
    REGISTER_MODE = 1,
    REGISTER_TRAP_STATUS = 3,
    REGISTER_HW_ID = 4,
    REGISTER_MEMORY_BASES = 15,
    REGISTER_FLAT_SCRATCH_LOW = 20,
    REGISTER_DIE_ID = 20,
    REGISTER_FLAT_SCRATCH_HIGH = 21,
    REGISTER_HW_ID1 = 23,
    REGISTER_SHADER_CYCLES = 29,
    REGISTER_SHADER_CYCLES_HIGH = 30,

    MESSAGE_GET_REAL_TIME = 0x83,
};

static STEP(read_cycles)
{
    store_scalar_pair(wave, step->dst, clock_now());
    return proceed(wave, step);
}

static STEP(read_real_time_low)
{
    *words_at(wave, step->dst) = (uint32_t)clock_gpu_ticks();
    return proceed(wave, step);
}

static STEP(read_real_time)
{
    store_scalar_pair(wave, step->dst, clock_gpu_ticks());
    return proceed(wave, step);
}

/* hwreg(id, offset, width) */
struct register_field {
    unsigned id, offset, width;
};

static struct register_field decode_field(uint64_t value)
{
    return (struct register_field){bit_field(value, 0, 6), bit_field(value, 6, 5),
                                   bit_field(value, 11, 5) + 1};
}

static uint32_t known_mode_bits(const struct wave *wave)
{
    bool has_all = target_has(&wave->worker->gpu->target, IEEE_AND_CLAMP_MODES);
    return MODE_HARDWARE_BITS & ~(has_all ? 0 : MODE_DX10_CLAMP | MODE_IEEE);
}

/* A number means different registers in different generations. */
static bool has_register_id(const struct target *target, unsigned id)
{
    static const struct {
        unsigned id;
        enum feature feature;
    } known[] = {
        {REGISTER_TRAP_STATUS, TRAP_STATUS_REGISTER},
        {REGISTER_HW_ID, HW_ID_REGISTER},
        {REGISTER_MEMORY_BASES, MEMORY_BASES_REGISTER},
        {REGISTER_DIE_ID, DIE_ID_REGISTER},
        {REGISTER_FLAT_SCRATCH_LOW, SCRATCH_BASE_REGISTERS},
        {REGISTER_FLAT_SCRATCH_HIGH, SCRATCH_BASE_REGISTERS},
        {REGISTER_HW_ID1, HW_ID1_REGISTER},
        {REGISTER_SHADER_CYCLES, CYCLE_COUNTER},
        {REGISTER_SHADER_CYCLES_HIGH, WIDE_CYCLE_COUNTER},
    };
    for (size_t i = 0; i < LENGTH(known); i++)
        if (known[i].id == id && target_has(target, known[i].feature))
            return true;
    return id == REGISTER_MODE;
}

/* Only kept for reading back: each wave has its own private memory, which needs no base. */
static bool is_scratch_base(const struct target *target, unsigned id)
{
    return (id == REGISTER_FLAT_SCRATCH_LOW || id == REGISTER_FLAT_SCRATCH_HIGH) &&
           target_has(target, SCRATCH_BASE_REGISTERS);
}

static unsigned scratch_base_slot(unsigned id)
{
    return SLOT_FLAT_SCRATCH + id - REGISTER_FLAT_SCRATCH_LOW;
}

static uint32_t read_register(const struct wave *wave, unsigned id)
{
    const struct target *target = &wave->worker->gpu->target;
    uint32_t unit = wave->group->id[0] % COMPUTE_UNITS;
    if (is_scratch_base(target, id))
        return wave->s[scratch_base_slot(id)];
    switch (id) {
    case REGISTER_MODE:
        return wave->s[SLOT_MODE] & MODE_HARDWARE_BITS;
    case REGISTER_HW_ID:
        return wave->index / 4 | wave->index % 4 << 4 | unit << 8;
    case REGISTER_HW_ID1:
        return wave->index / 4 | wave->index % 4 << 8 | unit / 2 << 10;
    case REGISTER_MEMORY_BASES:
        return (uint32_t)(SHARED_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
    case REGISTER_SHADER_CYCLES:
        return bit_field(clock_now(), 0, target_has(target, WIDE_CYCLE_COUNTER) ? 32 : 20);
    case REGISTER_SHADER_CYCLES_HIGH:
        return bit_field(clock_now(), 32, 32);
    default: /* No exception is ever recorded, and there is one die. */
        return 0;
    }
}

static STEP(get_register)
{
    struct register_field field = decode_field(step->given.hardware_register);
    *words_at(wave, step->dst) =
        bit_field(read_register(wave, field.id), field.offset, field.width);
    return proceed(wave, step);
}

static STEP(set_mode_register)
{
    struct register_field field = decode_field(step->given.hardware_register);
    uint32_t mode = with_field(read_register(wave, REGISTER_MODE), field.offset, field.width,
                               *words_at(wave, step->src[0]));
    if (mode & ~known_mode_bits(wave))
        stop(CANNOT_SIMULATE, SITE(wave, step->pc, NO_LANE), "unknown mode %#x", mode);
    wave->s[SLOT_MODE] = (wave->s[SLOT_MODE] & ~MODE_HARDWARE_BITS) | mode;
    return proceed(wave, step);
}

static STEP(set_mode_bits)
{
    wave->s[SLOT_MODE] = with_field(wave->s[SLOT_MODE], step->given.field.first,
                                    step->given.field.width, *words_at(wave, step->src[0]));
    return proceed(wave, step);
}

static STEP(set_scratch_base)
{
    struct register_field field = decode_field(step->given.hardware_register);
    uint32_t *word = &wave->s[scratch_base_slot(field.id)];
    *word = with_field(*word, field.offset, field.width, *words_at(wave, step->src[0]));
    return proceed(wave, step);
}

static STEP(continue_in_new_mode)
{
    return code_for_wave(wave, step->given.address);
}

static void to_scalar(struct emitter *e, step_function *run)
{
    emit(e, run)->dst = scalar_destination(e, operand_at(e, 0));
}

static void read_field(struct emitter *e, step_function *run)
{
    to_scalar(e, run);
    last_step(e)->given.hardware_register = immediate_bits(e);
    unsigned id = decode_field(immediate_bits(e)).id;
    if (id == REGISTER_MODE)
        note_read(e, SLOT_MODE, 1);
    else if (is_scratch_base(e->target, id))
        note_read(e, scratch_base_slot(id), 1);
    else if (!has_register_id(e->target, id))
        refuse(e, "unknown register");
}

/* The answer takes a while, like that of a scalar load. */
static void ask_clock(struct emitter *e, step_function *run)
{
    to_scalar(e, run);
    note_scalar_counter(e);
}

static void ask_message(struct emitter *e, step_function *run)
{
    if ((e->first_word & 0xff) != MESSAGE_GET_REAL_TIME)
        refuse(e, "unknown message");
    ask_clock(e, run);
}

void emit_mode_change(struct emitter *e, step_function *run, place source, union given given)
{
    struct step *step = emit(e, run);
    step->src[0] = source;
    step->given = given;
    note_written(e, SLOT_MODE, 1);
    emit(e, continue_in_new_mode)->given.address = e->next_pc;
    e->ends_block = true;
}

void emit_mode_bits(struct emitter *e, unsigned first, uint32_t bits)
{
    emit_mode_change(e, set_mode_bits, constant_scalar(e, bits),
                     (union given){.field = {first, 4}});
}

static void set_register(struct emitter *e, step_function *run)
{
    unsigned id = decode_field(immediate_bits(e)).id;
    union given given = {.hardware_register = immediate_bits(e)};
    place value = scalar_source(e, operand_at(e, 1), 'b');
    if (id == REGISTER_MODE) {
        emit_mode_change(e, run, value, given);
    } else if (is_scratch_base(e->target, id)) {
        emit_unary(e, set_scratch_base, value, given);
        note_written(e, scratch_base_slot(id), 1);
    } else if (id != REGISTER_TRAP_STATUS || !has_register_id(e->target, id)) {
        refuse(e, "unknown register");
    }
}

static void round_mode(struct emitter *e, step_function *run)
{
    (void)run;
    emit_mode_bits(e, MODE_ROUND_SINGLE, immediate_bits(e));
}

static void denormal_mode(struct emitter *e, step_function *run)
{
    (void)run;
    emit_mode_bits(e, MODE_DENORMAL_SINGLE, immediate_bits(e));
}

static const struct translator translators[] = {
    {"s_sendmsg_rtn_b32", ask_message, read_real_time_low},
    {"s_sendmsg_rtn_b64", ask_message, read_real_time},
    {"s_memtime", ask_clock, read_cycles},
    {"s_memrealtime", ask_clock, read_real_time},
    {"s_getreg_b32", read_field, get_register},
    {"s_setreg_b32 s_setreg_imm32_b32", set_register, set_mode_register},
    {"s_round_mode", round_mode, NULL},
    {"s_denorm_mode", denormal_mode, NULL},
};

bool translate_hardware_register(struct emitter *e)
{
    return translate_from(e, translators, LENGTH(translators));
}
