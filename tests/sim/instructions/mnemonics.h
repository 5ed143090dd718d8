/* Every mnemonic of the rig's target, found by showing LLVM's disassembler every opcode. */
#ifndef TEST_MNEMONICS_H
#define TEST_MNEMONICS_H

#include <stdbool.h>

struct mnemonic {
    char name[48];          /* without its encoding's suffix */
    bool is_short, is_long; /* it has a vector ALU encoding of one word, or one of two */
    bool is_simulated;
    bool was_executed; /* since the search */
};

/* With 32 lanes, if the target has that size, since only then are there dual instructions. */
void mnemonics_search(void);

/* In order of name, and ending with an empty one. */
const struct mnemonic *mnemonics_of_target(void);

/* Takes an instruction's text. False if the search for mnemonics had missed it. */
bool mnemonics_note_executed(const char *text);

#endif
