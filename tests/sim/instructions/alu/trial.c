#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>

#include "predict.h"
#include "values.h"

struct trial {
    const char *purpose;
    unsigned runs, form_count;
    struct form forms[2];
    bool was_run;
};

void trials_add(struct trials *trials, const char *purpose, unsigned runs, const struct form *form,
                const struct form *second)
{
    char line[400] = "";
    FILE *text = fmemopen(line, sizeof line - 1, "w");
    if (!text)
        abort();
    form_print(text, form);
    if (second) {
        fputs(" :: ", text);
        form_print(text, second);
    }
    fclose(text);

    size_t index = snippets_add(&trials->snippets, "%s", line);
    trials->items = reallocarray(trials->items, trials->snippets.capacity, sizeof *trials->items);
    if (!trials->items)
        abort();
    trials->items[index] = (struct trial){purpose, runs, .form_count = second ? 2 : 1,
                                          .forms = {*form, second ? *second : *form}};
}

static bool has_literal(const struct trial *trial)
{
    return form_has_literal(&trial->forms[0]) || form_has_literal(&trial->forms[1]);
}

/* Some versions of LLVM turn some inline constants into literals. */
static bool is_as_written(const struct trial *trial, const struct snippet *snippet)
{
    const struct form *form = &trial->forms[0];
    size_t words = form->encoding == SCALAR_ENCODING || form->encoding == SHORT_ENCODING ? 1 : 2;
    return !snippet->error &&
           snippet->word_count == words + (form->dpp.control != NO_DPP) + has_literal(trial);
}

static uint64_t any_operand_value(const struct form *form, struct type type, uint64_t neighbour)
{
    uint64_t value = any_value(type, neighbour);
    if (type.width == 16 || (type.width == 32 && form->operation.is_packed))
        value |= any_value(type, neighbour >> type.width) << type.width;
    return value;
}

static void choose_sources(const struct form *form, struct prediction *prediction)
{
    for (unsigned lane = 0; lane < (form->operation.is_scalar ? 1 : rig.lanes); lane++) {
        uint64_t values[3] = {0};
        for (unsigned i = 0; i < form->operation.source_count; i++) {
            const struct operand *operand = &form->sources[i];
            struct type type = source_type(form, i);
            values[i] = operand->place == IMMEDIATE
                            ? (uint64_t)operand->number
                            : any_operand_value(form, type, values[i ? any_below(i) : 0]);
            if (operand->place == LITERAL && lane == 0)
                prediction->literal =
                    (uint32_t)(values[i] >> (type.width == 64 && is_float(type) ? 32 : 0));
            else if (operand->place != IN_SCC)
                write_operand(&prediction->before, operand, registers_of(form, type), lane,
                              values[i]);
        }
    }
}

static uint64_t any_lanes(void)
{
    uint64_t lanes = random_next(&random_state);
    lanes |= random_next(&random_state);
    const uint64_t choices[] = {lanes, lanes, lanes, UINT64_MAX, lanes >> 32, lanes << 32};
    return ANY_OF(choices) & rig_all_lanes();
}

static bool involves_floats(const struct trial *trial)
{
    for (unsigned i = 0; i < trial->form_count; i++) {
        const struct operation *operation = &trial->forms[i].operation;
        if (is_float(operation->result) || is_float(operation->sources[0]))
            return true;
    }
    return false;
}

/* A form's first run has all lanes, and the mode of a HIP kernel. */
static void choose_inputs(const struct trial *trial, unsigned run, struct prediction *prediction)
{
    struct rig_registers *before = &prediction->before;
    if (run == 0)
        fill_registers(before);
    rig_set_pair(&before->s[RIG_VCC], random_next(&random_state));
    before->scc = one_in(2);
    for (unsigned i = 0; i < trial->form_count; i++)
        choose_sources(&trial->forms[i], prediction);
    if (trial->forms[0].encoding == SCALAR_ENCODING && one_in(2))
        before->s[RIG_EXEC + 1] &= (uint32_t)(rig_all_lanes() >> 32);
    else
        rig_set_pair(&before->s[RIG_EXEC], run == 0 ? rig_all_lanes() : any_lanes());

    /* Each mode needs a new translation, which costs more than a run of one lane. */
    if (run > 0 && involves_floats(trial) &&
        (!trial->forms[0].operation.is_scalar || run % 4 == 0)) {
        before->mode = any_below(rig.major >= 12 ? RIG_DX10_CLAMP : 2 * RIG_IEEE);
        if (trial->forms[0].output_exponent && run % 2)
            before->mode &=
                ~(RIG_IEEE | 2U << RIG_DENORMAL_SINGLE_SHIFT | 2U << RIG_DENORMAL_DOUBLE_SHIFT);
    }
}

static void run_trial(const struct trial *trial, const struct snippet *snippet)
{
    static struct prediction prediction;
    const char *fault = NULL;
    for (unsigned run = 0; run < trial->runs && !fault; run++) {
        choose_inputs(trial, run, &prediction);
        if (has_literal(trial))
            snippet->words[snippet->word_count - 1] = prediction.literal;
        if (run == 0 || has_literal(trial))
            rig_load(snippet->words, snippet->word_count);

        prediction.actual = prediction.expected = prediction.before;
        prediction.first_miss[0] = '\0';
        if ((fault = rig_run(&prediction.actual)))
            break;
        for (unsigned i = 0; i < trial->form_count; i++)
            predict(&trial->forms[i], &prediction);
        fault = first_difference(&prediction.expected, &prediction.actual);
    }
    expect(!fault, "%s: %s; MODE %#x, EXEC %#" PRIx64 "%s", snippet->text, fault,
           prediction.before.mode, rig_pair(&prediction.before.s[RIG_EXEC]), prediction.first_miss);
}

static void check_groups(struct trial *trials, size_t count)
{
    for (size_t first = 0; first < count; first++) {
        const char *purpose = trials[first].purpose;
        size_t tried = 0, run = 0;
        for (size_t i = first; purpose && i < count; i++) {
            if (trials[i].purpose == purpose) {
                trials[i].purpose = NULL;
                tried++;
                run += trials[i].was_run;
            }
        }
        if (purpose)
            expect(3 * run >= tried, "LLVM took only %zu of %zu forms with %s", run, tried,
                   purpose);
    }
}

void trials_run(struct trials *trials)
{
    if (trials->snippets.count > 0)
        snippets_assemble(&trials->snippets);
    for (size_t i = 0; i < trials->snippets.count; i++) {
        struct trial *trial = &trials->items[i];
        const struct snippet *snippet = &trials->snippets.items[i];
        trial->was_run = is_as_written(trial, snippet);
        if (trial->was_run)
            run_trial(trial, snippet);
        else if (!trial->purpose)
            expect(false, "%s: %s", snippet->text,
                   snippet->error ? snippet->error : "wrong length");
    }
    check_groups(trials->items, trials->snippets.count);
    snippets_free(&trials->snippets);
    free(trials->items);
    trials->items = NULL;
}
