#include "isa/translate.h"

#include <stdlib.h>

#include "isa/follow.h"
#include "isa/vector.h"
#include "report/finding.h"
#include "wave/observer.h"

enum {
    LONGEST_STRETCH = 64,
};

/* The stretch that is being translated. */
struct open_stretch {
    struct step *showing; /* NULL between stretches */
    unsigned count;
    struct effects each[LONGEST_STRETCH];
};

struct shown_instruction {
    struct effects effects;
    uint32_t observer_slots;
};

static STEP(show_instruction)
{
    const struct shown_instruction *shown = step->given.shown;
    for (uint32_t slots = shown->observer_slots; slots; slots &= slots - 1) {
        int slot = __builtin_ctz(slots);
        observers.each[slot]->instruction(wave->group->observer_state[slot], wave, &shown->effects);
    }
    return proceed(wave, step);
}

/* The step goes before the instruction's own, though only they have told what it does. */
static void show_if_wanted(struct emitter *e, unsigned first_step)
{
    struct shown_instruction shown = {e->effects, observers_of_instruction(&e->effects)};
    if (!shown.observer_slots)
        return;
    struct step step = *emit(e, show_instruction), *first = &e->steps[first_step];
    step.given.shown = code_keep(e->code, &shown, sizeof shown);
    memmove(first + 1, first, (e->step_count - 1 - first_step) * sizeof step);
    *first = step;
}

INLINE void show_to_observers(struct wave *wave, const struct code_stretch *stretch)
{
    wave->shown_until = stretch->each[stretch->count - 1].next_pc;
    FOR_LANES_IN (observers.stretch_slots, slot)
        observers.each[slot]->stretch(wave->group->observer_state[slot], wave, stretch,
                                      stretch->notes[slot]);
}

/* The wave has moved to another translation, in the middle of a stretch that has been shown. */
__attribute__((noinline)) static void show_rest(struct wave *wave,
                                                const struct code_stretch *stretch)
{
    struct code_stretch rest = {.count = stretch->count, .each = stretch->each};
    while (rest.count && rest.each->pc < wave->shown_until)
        rest.count--, rest.each++;
    wave->has_left_stretch = stretch->each[stretch->count - 1].next_pc < wave->shown_until;
    if (rest.count)
        show_to_observers(wave, &rest);
}

static STEP(show_stretch)
{
    const struct code_stretch *stretch = step->given.stretch;
    if (stretch->count && wave->has_left_stretch)
        show_rest(wave, stretch);
    else if (stretch->count)
        show_to_observers(wave, stretch);
    return proceed(wave, step);
}

static void close_stretch(struct emitter *e, struct open_stretch *open)
{
    struct code_stretch stretch = {
        .count = open->count,
        .each = code_keep(e->code, open->each, open->count * sizeof *open->each),
    };
    FOR_LANES_IN (observers.stretch_slots, slot)
        stretch.notes[slot] = code_keep_zeros(e->code, observers.each[slot]->note_bytes);
    open->showing->given.stretch = code_keep(e->code, &stretch, sizeof stretch);
    open->showing = NULL;
    open->count = 0;
}

static STEP(refused)
{
    stop(CANNOT_SIMULATE, SITE(wave, step->pc, NO_LANE), "%s", step->given.refusal);
}

static const char *why_unknown(const char *name)
{
    if (after_prefix(name, "image_") || strstr(name, "_format_"))
        return "images and textures are not simulated";
    if (strstr(name, "mfma") || after_prefix(name, "v_wmma_"))
        return "matrix instructions are not simulated";
    return "unknown instruction";
}

static bool translate_in_family(struct emitter *e)
{
    static bool (*const families[])(struct emitter *) = {
        translate_ordering,     translate_flow,
        translate_message,      translate_hardware_register,
        translate_grid_barrier, translate_cross_lane,
        translate_indexed_move, translate_swap,
        translate_memory,       translate_scalar,
        translate_vector,
    };
    for (size_t i = 0; i < LENGTH(families); i++)
        if (families[i](e))
            return true;
    return false;
}

static bool obeys_exec(const char *name)
{
    return !after_any_prefix(name, "s_ v_s_ v_readlane_ v_writelane_");
}

/* These tune speed, or cover delays in the hardware's pipelines that no step has. */
static bool is_hint(const char *name)
{
    return after_any_prefix(name, "s_prefetch_") ||
           names_include("s_nop v_nop ds_nop s_clause s_delay_alu s_setprio s_wakeup "
                         "s_inst_prefetch s_set_inst_prefetch_distance s_icache_inv "
                         "s_incperflevel s_decperflevel s_ttracedata v_pipeflush "
                         "s_waitcnt_depctr s_wait_alu",
                         name);
}

static void translate_text(struct emitter *e, char *text)
{
    struct instruction instruction;
    bool parsed = instruction_parse(text, &instruction);
    if (instruction.name && is_hint(instruction.name))
        return;
    if (!parsed || !instruction.name) {
        e->is_unknown = true;
        refuse(e, "unknown instruction");
        return;
    }

    e->instruction = &instruction;
    if (obeys_exec(instruction.name))
        note_read(e, SLOT_EXEC, mask_words(e));
    if (!translate_in_family(e)) {
        e->is_unknown = true;
        refuse(e, why_unknown(instruction.name));
    }
    for (unsigned i = 0; i < instruction.modifier_count; i++)
        if (!instruction.modifiers[i].claimed)
            refuse(e, "unknown operand or modifier");
    e->instruction = NULL;
}

/* The halves of a gfx11 dual instruction both read their sources before either writes. */
static void translate_dual(struct emitter *e, char *first, char *second)
{
    const char *destination = strstr(first, " v");
    unsigned long index = destination ? strtoul(destination + 2, NULL, 10) : 0;

    place held = e->diverted_result = temporary_rows(e, 1);
    translate_text(e, first);
    e->diverted_result = 0;
    translate_text(e, second);
    emit_move(e, VECTOR_PLACE(index % VECTOR_REGISTERS), held);
}

void translate_instruction(struct emitter *e, const struct disassembly *disassembly)
{
    char text[sizeof disassembly->text];
    memcpy(text, disassembly->text, sizeof text);
    e->next_pc = e->pc + disassembly->size;
    e->first_word = disassembly->first_word;
    e->second_word = disassembly->second_word;
    e->last_word = disassembly->last_word;
    e->temporaries = 0;
    e->effects = (struct effects){.pc = e->pc, .next_pc = e->next_pc, .target_register = -1};

    char *separator = strstr(text, "::");
    if (disassembly->size == 0) {
        refuse(e, "illegal instruction");
    } else if (separator) {
        *separator = '\0';
        translate_dual(e, text, separator + 2);
    } else {
        translate_text(e, text);
    }
}

static void translate_next(struct emitter *e)
{
    unsigned first_step = e->step_count;

    struct disassembly disassembly;
    if (disassemble_at(e->gpu, e->lanes, e->pc, &disassembly))
        translate_instruction(e, &disassembly);
    else
        refuse(e, "there is no code at this address");

    if (!e->refusal)
        follow_if_wanted(e, first_step);
    if (!e->refusal)
        show_if_wanted(e, first_step);
    if (e->refusal) {
        e->step_count = first_step;
        emit(e, refused)->given.refusal = e->refusal;
        e->ends_block = true;
    }
    e->pc = e->next_pc;
}

static void translate_in_stretch(struct emitter *e, struct open_stretch *open)
{
    if (!open->showing)
        open->showing = emit(e, show_stretch);
    translate_next(e);
    if (!e->refusal)
        open->each[open->count++] = e->effects;
    if (e->ends_block || e->step_count >= MAX_BLOCK_STEPS || e->effects.control == CONTROL_BRANCH ||
        open->count == LONGEST_STRETCH)
        close_stretch(e, open);
}

const struct step *translate_block(struct code *code, const struct gpu *gpu, uint64_t address,
                                   uint32_t mode)
{
    struct emitter e = {.code = code,
                        .gpu = gpu,
                        .target = &gpu->target,
                        .mode = mode,
                        .lanes = mode & MODE_WAVE32 ? 32 : 64,
                        .pc = address,
                        .accesses = (unsigned)(address / 4)};
    struct open_stretch open = {0};
    while (!e.ends_block) {
        if (e.step_count >= MAX_BLOCK_STEPS)
            emit_jump(&e, e.pc);
        else if (observers.stretch_slots)
            translate_in_stretch(&e, &open);
        else
            translate_next(&e);
    }
    return code_keep(code, e.steps, e.step_count * sizeof *e.steps);
}
