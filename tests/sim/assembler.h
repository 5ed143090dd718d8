/* Assembles text for the rig's target and wave size, with LLVM's own assembler. Starting that takes
 * as long as a thousand instructions do, so it is given many snippets at once. */
#ifndef TEST_ASSEMBLER_H
#define TEST_ASSEMBLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct snippet {
    char *text;
    char *error; /* the assembler's, if the target lacks the snippet; else NULL */
    uint32_t *words;
    size_t word_count;
};

struct snippets {
    struct snippet *items;
    size_t count, capacity;
};

/* Takes instructions or ".long N", one a line, and returns the snippet's index. There are no
 * labels: a branch takes its distance in words. */
__attribute__((format(printf, 2, 3))) size_t snippets_add(struct snippets *batch,
                                                          const char *format, ...);

/* Whether a 16-bit operand is written as v1.l or v1.h, and not picked by op_sel. */
bool assembler_names_halves(void);

/* False if LLVM does not know the target. */
bool snippets_assemble(struct snippets *batch);
void snippets_free(struct snippets *batch);

/* Whether a snippet's error is an instruction that the target does not have, and not a mistake in
 * its operands. */
bool target_lacks(const struct snippet *snippet);

#endif
