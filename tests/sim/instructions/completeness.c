/* Each mnemonic that the simulator has a meaning for must be executed by some case, on each target
 * that has it. */
#include "completeness.h"

#include "family.h"
#include "mnemonics.h"

static void note_execution(const char *text)
{
    if (!mnemonics_note_executed(text))
        expect(false, "the search for mnemonics missed %s", text);
}

void completeness_start(void)
{
    mnemonics_search();
    rig_on_execution = note_execution;
}

/* For a damaged word, LLVM's disassembler may give a name that this target keeps only as an alias:
 * the real instruction is printed under its new name, and needs its case under that. */
static bool is_another_name(const struct snippet *snippet)
{
    uint32_t words[RIG_LONGEST_INSTRUCTION] = {0};
    if (snippet->error || snippet->word_count > LENGTH(words))
        return false;
    memcpy(words, snippet->words, snippet->word_count * sizeof *words);
    const char *text = rig_disassemble(words);
    return text && !after_prefix(text, snippet->text);
}

void completeness_check(void)
{
    if (rig.lanes != RIG_MAX_LANES)
        return;
    struct snippets missed = {0};
    for (const struct mnemonic *mnemonic = mnemonics_of_target(); mnemonic->name[0]; mnemonic++) {
        if (mnemonic->is_simulated && mnemonic->was_executed)
            expect(true, "%s", mnemonic->name);
        else if (mnemonic->is_simulated)
            snippets_add(&missed, "%s", mnemonic->name);
    }
    snippets_assemble(&missed);
    for (size_t i = 0; i < missed.count; i++)
        if (!is_another_name(&missed.items[i]))
            expect(false, "no case executes %s", missed.items[i].text);
    snippets_free(&missed);
}
