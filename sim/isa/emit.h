/* What each family of instructions uses to translate one of its own into steps.
 *
 * A signature such as "bm:bb" gives the types of the destinations and of the sources:
 *   b  32 bits          q  64 bits          l  signed 64 bits    m  lane mask
 *   w  unsigned 16 bits s  signed 16 bits   (both widened to 32 bits for the operation)
 *   f  float            d  double           h  half (widened to float)
 *   x  half's bits      p  pair of halves   n  pair of 16-bit integers
 */
#ifndef SIM_EMIT_H
#define SIM_EMIT_H

#include "wave/disassemble.h"
#include "wave/effects.h"
#include "wave/instruction.h"
#include "wave/step.h"

enum {
    MAX_BLOCK_STEPS = 256,
    MAX_INSTRUCTION_STEPS = 64,
};

struct emitter {
    struct code *code;
    const struct gpu *gpu;
    const struct target *target;
    uint32_t mode;
    unsigned lanes;

    /* The instruction at hand. */
    uint64_t pc, next_pc;
    uint32_t first_word, second_word, last_word;
    struct instruction *instruction;
    struct effects effects;
    unsigned temporaries;
    place diverted_result; /* if not 0, takes the place of the destination */
    const char *refusal;
    bool is_unknown; /* the refusal is of its mnemonic, not of an operand */
    bool ends_block;

    unsigned accesses, step_count;
    struct step steps[MAX_BLOCK_STEPS + 2 * MAX_INSTRUCTION_STEPS]; /* observers add steps */
};

/* Each returns false if the instruction is not of its family. */
bool translate_scalar(struct emitter *e);
bool translate_flow(struct emitter *e);
bool translate_message(struct emitter *e);
bool translate_hardware_register(struct emitter *e);
bool translate_ordering(struct emitter *e);
bool translate_grid_barrier(struct emitter *e);
bool translate_memory(struct emitter *e);
bool translate_cross_lane(struct emitter *e);
bool translate_indexed_move(struct emitter *e);
bool translate_swap(struct emitter *e);
bool translate_vector(struct emitter *e);

/* These end the block. */
void emit_jump(struct emitter *e, uint64_t address);
/* Runs a step that changes SLOT_MODE, and goes on in code translated for the new mode. */
void emit_mode_change(struct emitter *e, step_function *run, place source, union given given);
/* The same for four bits of the mode, from this one up. */
void emit_mode_bits(struct emitter *e, unsigned first, uint32_t bits);

/* A family's instructions that need a translator of their own. */
struct translator {
    const char *names;
    void (*translate)(struct emitter *e, step_function *run);
    step_function *run;
};

bool translate_from(struct emitter *e, const struct translator *table, size_t length);

/* The translator of an instruction that is one step with no operand. */
void just_emit(struct emitter *e, step_function *run);

/* Makes the instruction stop the program, should it ever run. */
void refuse(struct emitter *e, const char *why);

struct step *emit(struct emitter *e, step_function *run);
/* A step with one source, whose result goes to fresh temporary rows. */
place emit_unary(struct emitter *e, step_function *run, place source, union given given);
static inline struct step *last_step(struct emitter *e)
{
    return &e->steps[e->step_count - 1];
}
place temporary_rows(struct emitter *e, unsigned count);
place constant_rows(struct emitter *e, uint64_t value);
place constant_scalar(struct emitter *e, uint64_t value);

const struct operand *operand_at(struct emitter *e, unsigned index);
/* The same for an ALU's source, at this position among the sources in the encoding. */
struct operand alu_source(struct emitter *e, unsigned index, unsigned position);
struct operand literal_operand(const struct emitter *e);
void expect_operands(struct emitter *e, size_t count);
/* The low 16 bits of the encoding, where many scalar instructions keep a constant. */
uint32_t immediate_bits(const struct emitter *e);

/* These find an operand, and note in the effects that it is read or written. */
place scalar_source(struct emitter *e, const struct operand *operand, char type);
place scalar_destination(struct emitter *e, const struct operand *operand);
place vector_read(struct emitter *e, const struct operand *operand);
place vector_written(struct emitter *e, const struct operand *operand);
/* The operand in every lane, before any modifier. */
place vector_source(struct emitter *e, const struct operand *operand, char type);

/* The flow of a step that moves bits from this many sources of one word each. */
static inline struct data_flow moved_bits(unsigned sources)
{
    return (struct data_flow){
        .rule = FLOW_BITWISE, .source_words = {1, sources > 1, sources > 2}, .result_words = 1};
}

/* For registers that an instruction uses without naming them. */
void note_read(struct emitter *e, unsigned slot, unsigned count);
void note_written(struct emitter *e, unsigned slot, unsigned count);

/* How many scalar registers hold a lane mask, such as EXEC or VCC. */
static inline unsigned mask_words(const struct emitter *e)
{
    return e->lanes / HALF_WAVE;
}

static inline bool is_64_bit(char type)
{
    return type == 'q' || type == 'l' || type == 'd';
}

static inline uint8_t words_of(char type)
{
    return is_64_bit(type) ? 2 : type != 0;
}

static inline bool is_16_bit(char type)
{
    return type == 'w' || type == 's' || type == 'h' || type == 'x';
}

#endif
