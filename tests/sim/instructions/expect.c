/* Sets up and compares the registers of a case. */
#include <stdio.h>

#include "family.h"

static void fill_words(uint32_t *words, size_t count)
{
    uint32_t noise = (uint32_t)random_next(&random_state);
    for (uint32_t i = 0; i < count; i++)
        words[i] = (noise + i) * 0x9e3779b1U;
}

void fill_registers(struct rig_registers *registers)
{
    fill_words(registers->s, RIG_SCALARS);
    for (unsigned i = 0; i < RIG_VECTORS; i++) {
        fill_words(registers->v[i], RIG_MAX_LANES);
        fill_words(registers->a[i], RIG_MAX_LANES);
    }
    rig_set_pair(&registers->s[RIG_EXEC], rig_all_lanes());
    registers->scc = random_below(&random_state, 2);
    registers->mode = RIG_KEEP_DENORMALS | (rig.major < 12 ? RIG_DX10_CLAMP | RIG_IEEE : 0);
}

static const char *describe(const char *name, uint32_t expected, uint32_t actual)
{
    static char text[80];
    snprintf(text, sizeof text, "%s is %#x, not %#x", name, actual, expected);
    return text;
}

const char *first_difference(const struct rig_registers *expected,
                             const struct rig_registers *actual)
{
    char name[32];
    if (memcmp(expected, actual, sizeof *actual) == 0)
        return NULL;
    for (unsigned i = 0; i < 2 * RIG_VECTORS; i++) {
        unsigned index = i % RIG_VECTORS;
        const uint32_t *wanted = i == index ? expected->v[index] : expected->a[index];
        const uint32_t *found = i == index ? actual->v[index] : actual->a[index];
        for (unsigned lane = 0; lane < RIG_MAX_LANES; lane++) {
            if (wanted[lane] != found[lane]) {
                snprintf(name, sizeof name, "%c%u of lane %u", i == index ? 'v' : 'a', index, lane);
                return describe(name, wanted[lane], found[lane]);
            }
        }
    }
    for (unsigned i = 0; i < RIG_SCALARS; i++) {
        if (expected->s[i] != actual->s[i]) {
            snprintf(name, sizeof name, "s%u", i);
            return describe(name, expected->s[i], actual->s[i]);
        }
    }
    return expected->scc != actual->scc ? describe("SCC", expected->scc, actual->scc)
                                        : describe("MODE", expected->mode, actual->mode);
}

const char *run_snippet(const struct snippet *snippet, struct rig_registers *registers)
{
    if (snippet->error)
        return snippet->error;
    rig_load(snippet->words, snippet->word_count);
    return rig_run(registers);
}

bool expect_run(const struct snippet *snippet, const struct rig_registers *before,
                const struct rig_registers *after)
{
    struct rig_registers actual = *before;
    const char *fault = run_snippet(snippet, &actual);
    if (!fault)
        fault = first_difference(after, &actual);
    return expect(!fault, "%s: %s", snippet->text, fault);
}

bool expect_stop(const struct snippet *snippet, const struct rig_registers *before,
                 const char *words)
{
    struct rig_registers actual = *before;
    const char *message = run_snippet(snippet, &actual);
    return expect(message && !snippet->error && strstr(message, words),
                  "%s: should stop with \"%s\", but: %s", snippet->text, words,
                  message ? message : "it ended");
}
