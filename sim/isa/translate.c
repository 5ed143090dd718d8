/* Translates a run of instructions, up to the first that never falls through. */
#include <stdio.h>
#include <stdlib.h>

#include "check/report.h"
#include "check/stats.h"
#include "isa/code.h"
#include "isa/emit.h"
#include "isa/vector.h"

static STEP(refused)
{
    stop(CANNOT_SIMULATE, &(struct site){wave, step->pc, NO_LANE}, "%s", step->refusal);
}

static const char *why_unknown(const char *name)
{
    if (after_prefix(name, "image_") || strstr(name, "_format_"))
        return "images and textures are not simulated";
    if (strstr(name, "mfma") || after_prefix(name, "v_wmma_"))
        return "matrix instructions are not simulated";
    return "unknown instruction";
}

static void translate_text(struct emitter *e, char *text)
{
    struct instruction instruction;
    bool parsed = instruction_parse(text, &instruction);
    if (instruction.name && is_idle_instruction(instruction.name))
        return;
    if (!parsed) {
        refuse(e, "unknown instruction");
        return;
    }

    e->instruction = &instruction;
    if (!translate_control(e) && !translate_grid_barrier(e) && !translate_cross_lane(e) &&
        !translate_memory(e) && !translate_scalar(e) && !translate_vector(e))
        refuse(e, why_unknown(instruction.name));
    for (unsigned i = 0; i < instruction.modifier_count; i++)
        if (!instruction.modifiers[i].understood)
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
    e->last_word = disassembly->last_word;
    e->temporaries = 0;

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

static void translate_next(struct emitter *e, const struct gpu *gpu)
{
    unsigned first_step = e->step_count;
    if (machine.stats)
        emit(e, stats_count_instruction);

    struct disassembly disassembly;
    if (disassemble_at(gpu, e->lanes, e->pc, &disassembly))
        translate_instruction(e, &disassembly);
    else
        refuse(e, "there is no code at this address");

    if (e->refusal) {
        e->step_count = first_step;
        emit(e, refused)->refusal = e->refusal;
        e->ends_block = true;
    }
    e->pc = e->next_pc;
}

const struct step *translate_block(struct code *code, const struct gpu *gpu, uint64_t address,
                                   uint32_t mode)
{
    struct emitter e = {.code = code,
                        .target = &gpu->target,
                        .mode = mode,
                        .lanes = mode & MODE_WAVE32 ? 32 : 64,
                        .pc = address,
                        .accesses = (unsigned)(address / 4)};
    while (!e.ends_block) {
        if (e.step_count < MAX_BLOCK_STEPS)
            translate_next(&e, gpu);
        else
            emit_jump(&e, e.pc);
    }
    return code_keep(code, e.steps, e.step_count * sizeof *e.steps);
}
