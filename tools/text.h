/*
 * Strings and lists of them. The command is short-lived and its strings are few, so they stay
 * allocated until it ends. Running out of memory ends it.
 */
#ifndef TEXT_H
#define TEXT_H

#include <stddef.h>

#include "length.h"
#include "tap.h"

char *format(const char *pattern, ...) PRINTF_LIKE(1);

/* Returns `array`, which has `count` elements, with room for one more. */
void *grow(void *array, size_t count, size_t element_size);

/* `items` ends with NULL, so it can serve as an argv. */
struct words {
    char **items;
    size_t count;
};

void add_word(struct words *words, const char *word);
bool has_word(const struct words *words, const char *word);
/* Splits at commas and white space, and keeps the first of words that repeat. */
struct words split_list(const char *text);
char *join_words(const struct words *words, const char *separator);

/* Finds, among the names considered, the one that is the fewest edits from what was typed. */
struct suggestion {
    const char *typed;
    const char *name;
    size_t distance;
};

void consider_suggesting(struct suggestion *suggestion, const char *name);

#endif
