#include "wave/instruction.h"

#include <ctype.h>
#include <stdlib.h>

#include "wave/wave.h"

/* Words end at a space or comma that is outside brackets. */
static char *next_word(char **text)
{
    char *word = *text + strspn(*text, " \t,"), *end = word;
    for (int depth = 0; *end && (depth > 0 || !strchr(" \t,", *end)); end++)
        depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
    *text = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

static bool strip_suffix(char *word, const char *suffix)
{
    size_t length = strlen(word), suffix_length = strlen(suffix);
    if (length <= suffix_length || strcmp(word + length - suffix_length, suffix) != 0)
        return false;
    word[length - suffix_length] = '\0';
    return true;
}

static bool unwrap(char **word, const char *opening, const char *closing)
{
    if (!after_prefix(*word, opening) || !strip_suffix(*word + strlen(opening), closing))
        return false;
    *word += strlen(opening);
    return true;
}

static bool parse_numbered_register(const char *word, struct operand *operand)
{
    static const struct {
        const char *prefix;
        enum operand_kind kind;
        unsigned first, count;
    } files[] = {
        {"v", OPERAND_VECTOR, 0, 256},
        {"a", OPERAND_VECTOR, 256, 256},
        {"s", OPERAND_SCALAR, 0, SLOT_VCC},
        {"ttmp", OPERAND_SCALAR, SLOT_TTMP, 16},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        const char *number = after_prefix(word, files[i].prefix);
        if (!number || !isdigit((unsigned char)number[*number == '[']))
            continue;
        char *end;
        unsigned long first = strtoul(number + (*number == '['), &end, 10), last = first;
        if (*end == ':')
            last = strtoul(end + 1, &end, 10);
        operand->kind = files[i].kind;
        operand->index = files[i].first + (unsigned)first;
        operand->count = (unsigned)(last - first + 1);
        return strcmp(end, *number == '[' ? "]" : "") == 0 && first <= last &&
               last < files[i].count;
    }
    return false;
}

static bool parse_named_operand(const char *word, struct operand *operand)
{
    static const struct {
        const char *name;
        enum operand_kind kind;
        unsigned index, count;
        uint64_t integer;
    } names[] = {
        {"off", OPERAND_OFF, 0, 0, 0},
        {"null", OPERAND_NULL, 0, 0, 0},
        {"vcc", OPERAND_SCALAR, SLOT_VCC, 2, 0},
        {"vcc_lo", OPERAND_SCALAR, SLOT_VCC, 1, 0},
        {"vcc_hi", OPERAND_SCALAR, SLOT_VCC + 1, 1, 0},
        {"exec", OPERAND_SCALAR, SLOT_EXEC, 2, 0},
        {"exec_lo", OPERAND_SCALAR, SLOT_EXEC, 1, 0},
        {"exec_hi", OPERAND_SCALAR, SLOT_EXEC + 1, 1, 0},
        {"m0", OPERAND_SCALAR, SLOT_M0, 1, 0},
        {"src_scc", OPERAND_SCALAR, SLOT_SCC, 1, 0},
        {"flat_scratch", OPERAND_SCALAR, SLOT_FLAT_SCRATCH, 2, 0},
        {"flat_scratch_lo", OPERAND_SCALAR, SLOT_FLAT_SCRATCH, 1, 0},
        {"flat_scratch_hi", OPERAND_SCALAR, SLOT_FLAT_SCRATCH + 1, 1, 0},
        {"src_shared_base", OPERAND_INTEGER, 0, 0, SHARED_APERTURE},
        {"src_shared_limit", OPERAND_INTEGER, 0, 0, SHARED_APERTURE + UINT32_MAX},
        {"src_private_base", OPERAND_INTEGER, 0, 0, PRIVATE_APERTURE},
        {"src_private_limit", OPERAND_INTEGER, 0, 0, PRIVATE_APERTURE + UINT32_MAX},
    };
    for (size_t i = 0; i < LENGTH(names); i++) {
        if (strcmp(word, names[i].name) == 0) {
            operand->kind = names[i].kind;
            operand->index = names[i].index;
            operand->count = names[i].count;
            operand->integer = (int64_t)names[i].integer;
            return true;
        }
    }
    return false;
}

static bool parse_number(const char *word, struct operand *operand)
{
    char *end;
    if (!isdigit((unsigned char)word[*word == '-']))
        return false;
    operand->kind = OPERAND_INTEGER;
    operand->integer = (int64_t)strtoull(word, &end, 0);
    operand->is_literal = after_prefix(word, "0x");
    if (*end != '.')
        return *end == '\0';

    /* The few inline reals. strtod would follow the program's locale. */
    double magnitude = after_prefix(end, ".159") ? RECIPROCAL_OF_TWO_PI
                       : strcmp(end, ".5") == 0  ? 0.5
                                                 : (double)llabs(operand->integer);
    operand->kind = OPERAND_REAL;
    operand->real = *word == '-' ? -magnitude : magnitude;
    return true;
}

static bool parse_operand(char *word, struct operand *operand)
{
    *operand = (struct operand){.sign_extend = unwrap(&word, "sext(", ")")};
    operand->negate = unwrap(&word, "neg(", ")");
    if (word[0] == '-' && !isdigit((unsigned char)word[1])) {
        operand->negate = true;
        word++;
    }
    operand->absolute = unwrap(&word, "|", "|");
    /* LLVM 22 marks a literal whose value an inline constant could have given. */
    unwrap(&word, "lit(", ")");
    if (word[strcspn(word, "(:")] == '(') {
        operand->kind = OPERAND_SYMBOLIC;
        operand->symbol = word;
        return true;
    }
    operand->is_high = strip_suffix(word, ".h");
    operand->is_half = operand->is_high || strip_suffix(word, ".l");
    return parse_named_operand(word, operand) || parse_numbered_register(word, operand) ||
           parse_number(word, operand);
}

static bool add_word(struct instruction *instruction, char *word)
{
    struct operand operand;
    if (instruction->modifier_count == 0 && parse_operand(word, &operand)) {
        if (instruction->operand_count == LENGTH(instruction->operands))
            return false;
        instruction->operands[instruction->operand_count++] = operand;
        return true;
    }
    if (instruction->modifier_count == LENGTH(instruction->modifiers))
        return false;
    const char *name = strsep(&word, ":");
    instruction->modifiers[instruction->modifier_count++] =
        (struct modifier){.name = name, .value = word ? word : ""};
    return true;
}

bool instruction_parse(char *text, struct instruction *instruction)
{
    static const char *const encodings[] = {"_dpp", "_sdwa", "_e32", "_e64"};
    char *name = next_word(&text);
    *instruction = (struct instruction){.name = name};
    if (!name)
        return false;
    for (size_t i = 0; i < LENGTH(encodings); i++)
        strip_suffix(name, encodings[i]);

    for (char *word; (word = next_word(&text));)
        if (!add_word(instruction, word))
            return false;
    return true;
}

const char *claim_text(struct instruction *instruction, const char *name)
{
    for (unsigned i = 0; i < instruction->modifier_count; i++) {
        struct modifier *modifier = &instruction->modifiers[i];
        if (strcmp(modifier->name, name) == 0) {
            modifier->claimed = true;
            return modifier->value;
        }
    }
    return NULL;
}

bool claim_flag(struct instruction *instruction, const char *name)
{
    return claim_text(instruction, name);
}

void ignore_modifiers(struct instruction *instruction, const char *names)
{
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        instruction->modifiers[i].claimed |= names_include(names, instruction->modifiers[i].name);
}

int64_t claim_number(struct instruction *instruction, const char *name, int64_t fallback)
{
    const char *text = claim_text(instruction, name);
    return text ? strtoll(text, NULL, 0) : fallback;
}

uint32_t claim_list(struct instruction *instruction, const char *name, unsigned item_bits,
                    uint32_t fallback)
{
    const char *text = claim_text(instruction, name);
    uint32_t packed = fallback, mask = (1U << item_bits) - 1;
    for (unsigned shift = 0; text && *text; text++) {
        if (isdigit((unsigned char)*text) && shift < 32) {
            packed = (packed & ~(mask << shift)) | ((uint32_t)(*text - '0') & mask) << shift;
            shift += item_bits;
        }
    }
    return packed;
}
