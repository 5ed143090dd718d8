/* An instruction, parsed from the text that LLVM's disassembler gives it. */
#ifndef SIM_INSTRUCTION_H
#define SIM_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

/* An inline constant. */
#define RECIPROCAL_OF_TWO_PI 0x1.45f306dc9c882p-3

enum operand_kind {
    OPERAND_OFF,
    OPERAND_NULL,
    OPERAND_SCALAR,
    OPERAND_VECTOR,
    OPERAND_INTEGER,
    OPERAND_REAL,
    OPERAND_SYMBOLIC, /* such as hwreg(...) or vmcnt(0) */
};

struct operand {
    enum operand_kind kind;
    unsigned index, count; /* of registers */
    int64_t integer;
    double real;
    const char *symbol;
    bool is_literal; /* 32 bits from the instruction stream, not an inline constant */
    bool negate, absolute, sign_extend;
    bool is_half, is_high; /* as in v1.l and v1.h */
};

struct modifier {
    const char *name, *value;
    bool claimed;
};

struct instruction {
    const char *name; /* without its encoding's suffix */
    struct operand operands[6];
    unsigned operand_count;
    struct modifier modifiers[12];
    unsigned modifier_count;
};

/* Cuts up the text, which the instruction then points into. */
bool instruction_parse(char *text, struct instruction *instruction);

/* An instruction runs only if its translator has claimed each of its modifiers. These claim one, if
 * it is there. The text is "" for a modifier without a value, and NULL for one that is absent. */
const char *claim_text(struct instruction *instruction, const char *name);
bool claim_flag(struct instruction *instruction, const char *name);
int64_t claim_number(struct instruction *instruction, const char *name, int64_t fallback);
/* Packs a list such as [1,0,1], first item lowest. Items not given keep the fallback's bits. */
uint32_t claim_list(struct instruction *instruction, const char *name, unsigned item_bits,
                    uint32_t fallback);

/* Claims modifiers that change nothing here. Takes names split by spaces. */
void ignore_modifiers(struct instruction *instruction, const char *names);

#endif
