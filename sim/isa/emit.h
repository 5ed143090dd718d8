/* What each family of instructions uses to translate one of its own into steps.
 *
 * A signature such as "bm:bb" gives the types of the destinations and of the sources:
 *   b  32 bits          q  64 bits          l  signed 64 bits    m  lane mask
 *   w  unsigned 16 bits s  signed 16 bits   (both widened to 32 bits for the operation)
 *   f  float            d  double           h  half (widened to float)
 *   r  float's bits     x  half's bits      (sign modifiers apply, float modes do not)
 */
#ifndef SIM_EMIT_H
#define SIM_EMIT_H

#include "isa/disassemble.h"
#include "isa/instruction.h"
#include "isa/step.h"

enum {
    MAX_BLOCK_STEPS = 256,
    MAX_INSTRUCTION_STEPS = 64,
};

struct emitter {
    struct code *code;
    const struct target *target;
    uint32_t mode;
    unsigned lanes;

    /* The instruction at hand. */
    uint64_t pc, next_pc;
    uint32_t first_word, last_word;
    struct instruction *instruction;
    unsigned temporaries;
    place diverted_result; /* if not 0, takes the place of the destination */
    const char *refusal;
    bool ends_block;

    unsigned accesses, step_count;
    struct step steps[MAX_BLOCK_STEPS + MAX_INSTRUCTION_STEPS];
};

const struct step *translate_block(struct code *code, const struct gpu *gpu, uint64_t address,
                                   uint32_t mode);
/* Leaves e->refusal set if the instruction cannot be run. */
void translate_instruction(struct emitter *e, const struct disassembly *disassembly);

/* Each returns false if the instruction is not of its family. */
bool translate_scalar(struct emitter *e);
bool translate_control(struct emitter *e);
bool translate_grid_barrier(struct emitter *e);
bool translate_memory(struct emitter *e);
bool translate_cross_lane(struct emitter *e);
bool translate_vector(struct emitter *e);

/* Instructions that do nothing here, where every access completes at once and in order. */
bool is_idle_instruction(const char *name);
void emit_jump(struct emitter *e, uint64_t address);

/* A family's instructions that need a translator of their own. */
struct translator {
    const char *names;
    void (*translate)(struct emitter *e, step_function *run);
    step_function *run;
};

bool translate_from(struct emitter *e, const struct translator *table, size_t length);

/* Makes the instruction stop the program, should it ever run. */
void refuse(struct emitter *e, const char *why);

struct step *emit(struct emitter *e, step_function *run);
/* A step with one source and a value, whose result goes to fresh temporary rows. */
place emit_unary(struct emitter *e, step_function *run, place source, uint64_t value);
place temporary_rows(struct emitter *e, unsigned count);
place constant_rows(struct emitter *e, uint64_t value);
place constant_scalar(struct emitter *e, uint64_t value);

const struct operand *operand_at(struct emitter *e, unsigned index);
void expect_operands(struct emitter *e, size_t count);
bool has_modifier(struct emitter *e, const char *name);

place scalar_source(struct emitter *e, const struct operand *operand, char type);
place scalar_destination(struct emitter *e, const struct operand *operand);
place vector_register(struct emitter *e, const struct operand *operand);
/* The operand in every lane, before any modifier. */
place vector_source(struct emitter *e, const struct operand *operand, char type);

static inline bool is_64_bit(char type)
{
    return type == 'q' || type == 'l' || type == 'd';
}

static inline bool is_16_bit(char type)
{
    return type == 'w' || type == 's' || type == 'h' || type == 'x';
}

#endif
