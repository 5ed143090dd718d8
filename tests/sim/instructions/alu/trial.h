/* Assembles forms, runs each on random registers, and compares the whole wave with the prediction.
 */
#ifndef TEST_TRIAL_H
#define TEST_TRIAL_H

#include "form.h"

struct trials {
    struct trial *items;
    struct snippets snippets;
};

/* The second form is the other half of a dual instruction, or NULL. `purpose` is a static string
 * that groups trials: LLVM may reject a random form, but must take a third of a group. With NULL,
 * it must take this one. */
void trials_add(struct trials *trials, const char *purpose, unsigned runs, const struct form *form,
                const struct form *second);

/* Frees them too. */
void trials_run(struct trials *trials);

#endif
