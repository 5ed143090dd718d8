/* One way to write an operation: its encoding, operands and modifiers. */
#ifndef TEST_FORM_H
#define TEST_FORM_H

#include "../mnemonics.h"
#include "dpp.h"
#include "operation.h"

enum encoding {
    SCALAR_ENCODING,
    SHORT_ENCODING, /* VOP1, VOP2 and VOPC */
    LONG_ENCODING,  /* VOP3 and VOP3P */
    SDWA_ENCODING,
    DUAL_ENCODING,
};

enum place {
    IN_VGPR,
    IN_AGPR,
    IN_SGPR, /* by its index in rig_registers.s */
    IN_SCC,
    IN_NULL,
    INLINE_INTEGER,
    INLINE_REAL, /* by its index in inline_reals */
    LITERAL,
    IMMEDIATE,
};

enum select {
    DWORD,
    WORD_0,
    WORD_1,
    BYTE_0,
    BYTE_1,
    BYTE_2,
    BYTE_3,
    SELECTS,
};

enum unused_bits {
    UNUSED_PAD,
    UNUSED_SEXT,
    UNUSED_PRESERVE,
    UNUSED_CHOICES,
};

struct operand {
    enum place place;
    int number;
    bool absolute, sign_extends, is_mixed_half;
    enum select select;
    /* The second of each is for the upper half of a packed operation. */
    bool negates[2], is_high[2];
};

struct form {
    const struct mnemonic *mnemonic;
    struct operation operation;
    enum encoding encoding;
    struct operand destination, flag_out, sources[3], flag_in;
    bool clamps;
    int output_exponent; /* of mul:2, mul:4 and div:2 */
    enum unused_bits unused;
    struct dpp dpp;
};

enum {
    INLINE_REALS = 9,
};

extern const double inline_reals[INLINE_REALS];

/* Whether the operand is made of two values, which op_sel and op_sel_hi pick. */
static inline bool has_two_parts(const struct form *form, struct type type)
{
    return form->operation.is_packed || type.is_pair;
}

static inline unsigned registers_of(const struct form *form, struct type type)
{
    return type.width == 64 || (form->operation.is_packed && type.width == 32) ? 2 : 1;
}

static inline struct type source_type(const struct form *form, unsigned index)
{
    struct type type = form->operation.sources[index];
    type.width = form->sources[index].is_mixed_half ? 16 : type.width;
    return type;
}

/* In distinct registers, with no modifier. */
struct form form_plain(const struct mnemonic *mnemonic, const struct operation *operation,
                       enum encoding encoding);
/* These change it at random, within what the encoding allows. */
void form_vary_operands(struct form *form);
void form_vary_modifiers(struct form *form);
/* Gives the fields that SDWA cannot select for this operation the nearest that it can. */
void form_set_selects(struct form *form, const enum select sources[2], enum select destination,
                      enum unused_bits unused);

bool form_has_literal(const struct form *form);
/* The literal in the text is a stand-in, for the last word to be replaced. */
void form_print(FILE *text, const struct form *form);

#endif
