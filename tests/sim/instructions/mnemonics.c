#include "mnemonics.h"

#include <stdio.h>
#include <stdlib.h>

#include "../rig.h"
#include "common/util.h"

enum {
    MAX_MNEMONICS = 4096,
    NAME_BYTES = sizeof((struct mnemonic){0}.name),
    FIRST_VGPR = 0x100,
};

/* The bits of the first word that choose an instruction, in any generation. */
static const struct opcode_space {
    uint32_t fixed, varying;
} opcode_spaces[] = {
    {FIRST_VGPR, 0x7e000000},              /* VOP2 */
    {0x7c000000 | FIRST_VGPR, 0x01fe0000}, /* VOPC */
    {0x7e000000 | FIRST_VGPR, 0x0001ff00}, /* VOP1 */
    {0x80000000, 0x3f800000},              /* SOP2 and SOPK */
    {0xbe800000, 0x0000ff00},              /* SOP1 */
    {0xbf000000, 0x00ff0000},              /* SOPC and SOPP */
    {0xc0000000, 0x3fff0000},              /* all that are longer */
    {0xdc000000, 0x03ffc000},              /* FLAT, whose segment lies lower */
    {0xe0004000, 0x03fc0000},              /* MUBUF with glc, which some atomics need */
    {0xc4000000, 0x003fc000},              /* gfx12's buffers */
    {0xec00007c, 0x03ffc000},              /* gfx12's FLAT, with no scalar address */
    {0xf4000000, 0x0007e000},              /* gfx12's SMEM */
};

/* Unused operands must be 0, some must be vector registers, and some must be turned off. */
static const uint32_t second_words[] = {0,          0x00000100, 0x00020100, 0x04020100,
                                        0x18000100, 0x007f0000, 0x007d0000, 0x007c0000};

static struct mnemonic mnemonics[MAX_MNEMONICS + 1];
static size_t count;

static void name_at(const char *text, char name[NAME_BYTES])
{
    static const char *const suffixes[] = {"_dpp", "_sdwa", "_e32", "_e64"};
    snprintf(name, NAME_BYTES, "%.*s", (int)strcspn(text, " \t"), text);
    for (size_t i = 0; i < LENGTH(suffixes); i++) {
        char *suffix = strrchr(name, '_');
        if (suffix && strcmp(suffix, suffixes[i]) == 0)
            *suffix = '\0';
    }
}

/* A dual instruction has a second mnemonic. */
static const char *next_half(const char *text)
{
    const char *separator = strstr(text, ":: ");
    return separator ? separator + strlen(":: ") : NULL;
}

static struct mnemonic *find(const char *text, bool adds)
{
    char name[NAME_BYTES];
    name_at(text, name);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(mnemonics[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct mnemonic *found = &mnemonics[low];
    if (strcmp(found->name, name) == 0)
        return found;
    if (!adds)
        return NULL;
    if (count == MAX_MNEMONICS)
        abort();
    memmove(found + 1, found, (++count - low) * sizeof *found);
    *found = (struct mnemonic){0};
    memcpy(found->name, name, sizeof name);
    return found;
}

static bool try_words(uint32_t first, uint32_t second)
{
    const uint32_t words[RIG_LONGEST_INSTRUCTION] = {first, second};
    const char *whole = rig_disassemble(words);
    for (const char *text = whole; text; text = next_half(text)) {
        struct mnemonic *mnemonic = find(text, true);
        mnemonic->is_short |= first >> 31 == 0;
        mnemonic->is_long |= first >> 30 == 3;
        mnemonic->is_simulated = mnemonic->is_simulated || rig_knows(words);
    }
    return whole;
}

static void search(struct opcode_space space)
{
    uint32_t bits = 0;
    do {
        uint32_t first = space.fixed ^ bits;
        size_t tries = first >> 30 == 3 ? LENGTH(second_words) : 1;
        for (size_t i = 0; i < tries && !try_words(first, second_words[i]); i++)
            ;
        bits = (bits - space.varying) & space.varying;
    } while (bits);
}

void mnemonics_search(void)
{
    memset(mnemonics, 0, sizeof mnemonics);
    count = 0;
    for (size_t i = 0; i < LENGTH(opcode_spaces); i++)
        search(opcode_spaces[i]);
}

const struct mnemonic *mnemonics_of_target(void)
{
    return mnemonics;
}

bool mnemonics_note_executed(const char *text)
{
    for (; text; text = next_half(text)) {
        struct mnemonic *mnemonic = find(text, false);
        if (!mnemonic)
            return false;
        mnemonic->was_executed = true;
    }
    return true;
}
