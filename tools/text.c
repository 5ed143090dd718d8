#include "text.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What is typed past this length cannot bring a name any nearer. */
#define LONGEST_NAME 64

char *format(const char *pattern, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, pattern);
    if (vasprintf(&text, pattern, arguments) < 0)
        err(STATUS_FAILED, NULL);
    va_end(arguments);
    return text;
}

void *grow(void *array, size_t count, size_t element_size)
{
    void *grown = reallocarray(array, count + 1, element_size);
    if (!grown)
        err(STATUS_FAILED, NULL);
    return grown;
}

void add_word(struct words *words, const char *word)
{
    words->items = grow(words->items, words->count + 1, sizeof(char *));
    words->items[words->count++] = format("%s", word);
    words->items[words->count] = NULL;
}

bool has_word(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

struct words split_list(const char *text)
{
    struct words words = {NULL, 0};
    char *copy = format("%s", text);
    for (char *rest = copy, *word; (word = strsep(&rest, ", \t\r\n"));)
        if (*word && !has_word(&words, word))
            add_word(&words, word);
    free(copy);
    return words;
}

char *join_words(const struct words *words, const char *separator)
{
    char *joined = format("%s", "");
    for (size_t i = 0; i < words->count; i++) {
        char *longer = format("%s%s%s", joined, i > 0 ? separator : "", words->items[i]);
        free(joined);
        joined = longer;
    }
    return joined;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, without regard to letter case. */
static size_t edit_distance(const char *typed, const char *name)
{
    size_t length = strnlen(typed, LONGEST_NAME), row[LONGEST_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            bool differ = tolower((unsigned char)typed[i - 1]) != tolower((unsigned char)*name);
            size_t replaced = diagonal + differ;
            diagonal = row[i];
            row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void consider_suggesting(struct suggestion *suggestion, const char *name)
{
    /* "hello" is six edits from "hello_world", yet nothing is nearer. */
    bool is_part = strlen(suggestion->typed) > 2 && strcasestr(name, suggestion->typed);
    size_t distance = is_part ? 1 : edit_distance(suggestion->typed, name);
    if (!suggestion->name || distance < suggestion->distance) {
        suggestion->name = name;
        suggestion->distance = distance;
    }
}
