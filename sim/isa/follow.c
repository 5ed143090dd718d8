#include "isa/follow.h"

#include <stdlib.h>

#include "common/fatal.h"
#include "isa/code.h"
#include "isa/translate.h"
#include "wave/observer.h"

enum {
    LONGEST_SKIP = 1024, /* in instructions; more than that is taken to have an effect */
};

static STEP(show_next_step)
{
    NOTIFY_OBSERVERS_OF(wave->group, step, wave, step + 1);
    return proceed(wave, step);
}

static STEP(show_next_step_if_followed)
{
    return wave->s[SLOT_MODE] & MODE_FOLLOWED ? show_next_step(wave, step) : proceed(wave, step);
}

static STEP(leave_if_followed)
{
    if (!(wave->s[SLOT_MODE] & MODE_FOLLOWED))
        return proceed(wave, step);
    wave->has_left_stretch = true;
    return code_for_wave(wave, step->given.address);
}

/* Adds one translated instruction. Returns whether the lanes have come together again. */
static bool add_skipped(struct skipped_code *skipped, const struct emitter *e)
{
    bool rejoins = false;
    skipped->has_effect |= e->refusal != NULL;
    for (const struct step *step = e->steps; step < e->steps + e->step_count; step++) {
        rejoins |= step->flow.rejoins_lanes;
        skipped->has_effect |= step->flow.rule == FLOW_CALL ||
                               (step->flow.rule == FLOW_ACCESS && step->access.direction != LOAD);
    }
    if (has_register(e->effects.reads.scalar, SLOT_EXEC))
        for (size_t i = 0; i < LENGTH(skipped->writes.vector); i++)
            skipped->writes.vector[i] |= e->effects.writes.vector[i];
    return rejoins;
}

/* Active lanes go on at start, and a wave without any at end. Where that lies behind, the compiler
 * has moved the code out of line, and it ends with a jump. */
static place describe_skipped(const struct emitter *outer, uint64_t start, uint64_t end)
{
    struct skipped_code skipped = {0};
    struct emitter *e = must(malloc(sizeof *e));
    *e = *outer;
    e->pc = start;
    for (unsigned count = 0; e->pc != end && !skipped.has_effect; count++, e->pc = e->next_pc) {
        struct disassembly disassembly;
        e->step_count = 0;
        e->ends_block = false;
        if (count == LONGEST_SKIP || !disassemble_at(e->gpu, e->lanes, e->pc, &disassembly))
            refuse(e, "too far");
        else
            translate_instruction(e, &disassembly);
        if ((add_skipped(&skipped, e) || e->ends_block) && end < start)
            break;
    }
    free(e);
    return (place)code_keep(outer->code, &skipped, sizeof skipped);
}

static bool is_temporary(place where)
{
    return is_row(where) && where < VECTOR_PLACE(0);
}

/* A step that says nothing of itself adjusts one value on its way, or makes one from none. */
static void complete_flow(const struct emitter *e, struct step *step)
{
    if (step->flow.rule == FLOW_EXEC_BRANCH) {
        step->src[1] = step->flow.jumps_if_active
                           ? describe_skipped(e, step->given.address, e->next_pc)
                           : describe_skipped(e, e->next_pc, step->given.address);
    } else if (step->flow.rule == FLOW_NONE && is_temporary(step->dst) &&
               !is_scalar(step->src[0])) {
        step->flow = (struct data_flow){.rule = FLOW_COPY, .source_words = {2}, .result_words = 2};
    } else if (step->flow.rule == FLOW_NONE && is_scalar(step->dst)) {
        bool is_wide = has_register(e->effects.writes.scalar, scalar_slot(step->dst) + 1);
        step->flow = (struct data_flow){.rule = FLOW_MIXED, .result_words = 1 + is_wide};
    }
}

void follow_if_wanted(struct emitter *e, unsigned first_step)
{
    if (!observers.want_steps)
        return;
    struct step steps[MAX_INSTRUCTION_STEPS];
    unsigned count = e->step_count - first_step;
    if (count > LENGTH(steps)) {
        refuse(e, "too many modifiers");
        return;
    }
    memcpy(steps, &e->steps[first_step], count * sizeof *steps);
    e->step_count = first_step;

    /* An observer may begin to follow a wave when it reads memory, or other lanes. */
    bool is_followed = e->mode & MODE_FOLLOWED, may_begin = false;
    for (struct step *step = steps; step < steps + count; step++) {
        enum flow_rule rule = step->flow.rule;
        if ((is_followed || may_begin) && !step->flow.is_repeat)
            complete_flow(e, step);
        if (rule == FLOW_SHUFFLE || (is_followed && step->flow.rule != FLOW_NONE))
            emit(e, show_next_step);
        else if (may_begin && step->flow.rule != FLOW_NONE && rule != FLOW_ACCESS)
            emit(e, show_next_step_if_followed);
        may_begin |=
            rule == FLOW_SHUFFLE || (rule == FLOW_ACCESS && step->access.direction != STORE);
        *emit(e, NULL) = *step;
    }
    if (may_begin && !is_followed)
        emit(e, leave_if_followed)->given.address = e->next_pc;
}
