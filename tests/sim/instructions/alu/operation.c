#include "operation.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORD_BYTES = 40,
};

struct named_operation {
    char name[2 * WORD_BYTES];
    struct operation operation;
};

static void *entries;

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* Copies the first word of a list split by spaces, and moves on. An empty list has one empty word.
 */
static bool take_word(const char **list, char word[WORD_BYTES])
{
    if (!*list)
        return false;
    int length = (int)strcspn(*list, " ");
    snprintf(word, WORD_BYTES, "%.*s", length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    return true;
}

static struct type parse_type(const char *word, const char *generic)
{
    static const char *const prefixes[] = {
        [OLD_DESTINATION] = "d:", [LITERAL_ONLY] = "k:",       [IMMEDIATE_ONLY] = "imm:",
        [EXEC_ONLY] = "exec:",    [ACCUMULATOR_ONLY] = "acc:", [HIGH_HALF_ONLY] = "high:"};
    struct type type = {.role = ANY_PLACE};
    for (enum role role = OLD_DESTINATION; role < LENGTH(prefixes); role++)
        if (after_prefix(word, prefixes[role]))
            type.role = role;
    word += type.role == ANY_PLACE ? 0 : strlen(prefixes[type.role]);
    word = strcmp(word, "T") == 0 ? generic : word;

    char *rest;
    type.kind = (char)(*word == 'b' ? 'u' : *word);
    type.width = (unsigned)strtoul(word + 1, &rest, 10);
    type.is_pair = *rest;
    return type;
}

static struct operation parse_signature(const struct definition *definition, const char *generic)
{
    struct operation operation = {.definition = definition};
    bool is_source = false;
    char word[WORD_BYTES];
    for (const char *rest = definition->signature; take_word(&rest, word);) {
        operation.flag_is_vcc |= strcmp(word, "vcc") == 0;
        if (strcmp(word, "=") == 0)
            is_source = true;
        else if (names_include("flag vcc", word))
            *(is_source ? &operation.reads_flag : &operation.writes_flag) = true;
        else if (is_source)
            operation.sources[operation.source_count++] = parse_type(word, generic);
        else
            operation.result = parse_type(word, generic);
    }
    return operation;
}

static void add_entry(const struct definition *definition, const char *name, const char *generic)
{
    struct named_operation *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    int before = (int)strcspn(name, "T");
    snprintf(entry->name, sizeof entry->name, "%.*s%s%s", before, name, name[before] ? generic : "",
             name + before + !!name[before]);
    entry->operation = parse_signature(definition, generic);
    struct named_operation **added = tsearch(entry, &entries, compare_names);
    if (!added || *added != entry) {
        fprintf(stderr, "%s is defined twice\n", entry->name);
        abort();
    }
}

void operation_define(const struct definition *definition)
{
    char generic[WORD_BYTES], name[WORD_BYTES];
    for (const char *types = definition->types; take_word(&types, generic);)
        for (const char *names = definition->names; take_word(&names, name);)
            add_entry(definition, name, generic);
}

static bool find_entry(const char *prefix, const char *name, struct operation *operation)
{
    char general[64], special[80];
    snprintf(general, sizeof general, "%s%s", prefix, name);
    snprintf(special, sizeof special, "%s@%u", general, rig.major);
    struct named_operation **found = tfind(special, &entries, compare_names);
    if (found || (found = tfind(general, &entries, compare_names)))
        *operation = (*found)->operation;
    return found;
}

static bool find_comparison_with_immediate(const char *name, struct operation *operation)
{
    if (!find_entry("cmp_", name, operation))
        return false;
    operation->sources[1].width = 16;
    operation->sources[1].role = IMMEDIATE_ONLY;
    return true;
}

static bool find_by_prefix(const char *mnemonic, struct operation *operation)
{
    const char *rest;
    if ((rest = after_prefix(mnemonic, "s_cmpk_")))
        return find_comparison_with_immediate(rest, operation);
    if ((rest = after_prefix(mnemonic, "v_cmpx_")))
        return find_entry("cmp_", rest, operation);
    /* This moves whole registers, by rules of its own. */
    if (strcmp(mnemonic, "v_pk_mov_b32") == 0)
        return false;
    rest = after_any_prefix(mnemonic, "v_pk_ v_dual_ v_s_ v_ s_");
    return find_entry("", mnemonic, operation) || (rest && find_entry("", rest, operation));
}

bool operation_find(const char *mnemonic, struct operation *operation)
{
    if (!find_by_prefix(mnemonic, operation))
        return false;
    operation->is_scalar = after_any_prefix(mnemonic, "s_ v_s_");
    operation->is_packed = after_prefix(mnemonic, "v_pk_");
    operation->is_dual = after_prefix(mnemonic, "v_dual_");
    operation->writes_exec = after_prefix(mnemonic, "v_cmpx_");
    operation->flag_is_vcc |= operation->is_dual;
    return true;
}
