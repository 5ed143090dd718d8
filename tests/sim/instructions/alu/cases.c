/* Tries each operation that the target has, in each of its encodings. */
#include "trial.h"
#include "values.h"

typedef void form_adder(struct trials *trials, const struct mnemonic *mnemonic,
                        const struct operation *operation);

static void try_each_operation(form_adder *add_forms)
{
    struct trials trials = {0};
    struct operation operation;
    for (const struct mnemonic *mnemonic = mnemonics_of_target(); mnemonic->name[0]; mnemonic++)
        if (operation_find(mnemonic->name, &operation))
            add_forms(&trials, mnemonic, &operation);
    trials_run(&trials);
}

static void add_varied(struct trials *trials, const char *purpose, unsigned runs, struct form form)
{
    form_vary_operands(&form);
    form_vary_modifiers(&form);
    trials_add(trials, purpose, runs, &form, NULL);
}

/* There are hundreds, which differ only in their relation, so each gets few forms. */
static bool is_comparison(const struct operation *operation)
{
    return !operation->result.kind;
}

static bool has_64_bits(const struct operation *operation)
{
    return operation->result.width == 64 || operation->sources[0].width == 64;
}

static void add_scalar_forms(struct trials *trials, const struct mnemonic *mnemonic,
                             const struct operation *operation)
{
    if (!operation->is_scalar)
        return;
    struct form plain =
        form_plain(mnemonic, operation, mnemonic->is_long ? LONG_ENCODING : SCALAR_ENCODING);
    trials_add(trials, NULL, 48, &plain, NULL);
    for (unsigned i = 0; i < 4; i++)
        add_varied(trials, "scalar operands", 6, plain);
}

static void add_sdwa(struct trials *trials, struct form form, const enum select sources[2],
                     enum select destination, enum unused_bits unused)
{
    form.encoding = SDWA_ENCODING;
    form_vary_operands(&form);
    form_vary_modifiers(&form);
    form_set_selects(&form, sources, destination, unused);
    trials_add(trials, "SDWA", 2, &form, NULL);
}

static void add_any_sdwa(struct trials *trials, struct form form)
{
    bool has_third = form.operation.source_count > 2 && rig.major > 8;
    if (rig.major <= 10 && form.encoding == SHORT_ENCODING && !has_64_bits(&form.operation) &&
        !has_third && !form_has_literal(&form))
        add_sdwa(trials, form, (enum select[]){any_below(SELECTS), any_below(SELECTS)},
                 any_below(SELECTS), any_below(UNUSED_CHOICES));
}

static void add_any_dpp(struct trials *trials, struct form form)
{
    enum dpp_control control = ROW_NEWBCAST;
    if (!has_64_bits(&form.operation))
        while (!dpp_variants(control = any_below(DPP_CONTROLS)))
            ;
    bool is_since_gfx11 = form.encoding == LONG_ENCODING || is_comparison(&form.operation);
    if (dpp_variants(control) && (rig.major >= 11 || !is_since_gfx11) && !form_has_literal(&form)) {
        form.dpp = dpp_choose(control, any_below(dpp_variants(control)));
        add_varied(trials, "DPP", 2, form);
    }
}

static void add_vector_forms(struct trials *trials, const struct mnemonic *mnemonic,
                             const struct operation *operation)
{
    if (operation->is_scalar || operation->is_dual || !(mnemonic->is_short || mnemonic->is_long))
        return;
    struct form forms[2];
    unsigned count = 0;
    if (mnemonic->is_short)
        forms[count++] = form_plain(mnemonic, operation, SHORT_ENCODING);
    if (mnemonic->is_long)
        forms[count++] = form_plain(mnemonic, operation, LONG_ENCODING);

    trials_add(trials, NULL, is_comparison(operation) ? 2 : 8, &forms[any_below(count)], NULL);
    for (unsigned i = 0; i < (is_comparison(operation) ? 1 : 4); i++)
        add_varied(trials, "vector operands", 3, forms[one_in(3) ? 0 : count - 1]);
    if (!is_comparison(operation) || one_in(4)) {
        add_any_sdwa(trials, forms[0]);
        add_any_dpp(trials, forms[any_below(rig.major >= 11 ? count : 1)]);
    }
}

/* One operation for each kind of operand. */
static bool is_representative(const struct mnemonic *mnemonic)
{
    return names_include("v_xor_b32 v_sub_f32 v_sub_f16 v_max_i16", mnemonic->name) &&
           mnemonic->is_short;
}

static void add_each_select(struct trials *trials, const struct mnemonic *mnemonic,
                            const struct operation *operation)
{
    if (!is_representative(mnemonic) || rig.major > 10)
        return;
    struct form plain = form_plain(mnemonic, operation, SHORT_ENCODING);
    for (enum select first = 0; first < SELECTS; first++)
        for (enum select second = 0; second < SELECTS; second++)
            add_sdwa(trials, plain, (enum select[]){first, second}, (first + second) % SELECTS,
                     first % UNUSED_CHOICES);
}

static void add_each_control(struct trials *trials, const struct mnemonic *mnemonic,
                             const struct operation *operation)
{
    if (strcmp(mnemonic->name, "v_sub_f32") != 0)
        return;
    struct form form = form_plain(mnemonic, operation, SHORT_ENCODING);
    for (enum dpp_control control = 0; control < DPP_CONTROLS; control++) {
        unsigned variants = dpp_variants(control);
        for (unsigned i = 0; variants && i < MAX(variants, 8); i++) {
            form.dpp = dpp_choose(control, i % variants);
            trials_add(trials, NULL, 3, &form, NULL);
        }
    }
}

/* The halves must use different banks of registers. Each reads what the other writes. */
static struct form half_of_dual(const struct mnemonic *mnemonic, const struct operation *operation,
                                int parity)
{
    struct form form = form_plain(mnemonic, operation, DUAL_ENCODING);
    form.destination.number = parity;
    for (unsigned i = 0; i < operation->source_count; i++)
        form.sources[i].number = operation->sources[i].role == OLD_DESTINATION ? parity
                                 : i == 0                                      ? !parity
                                                                               : 4 + parity;
    return form;
}

static void vary_first_source(struct form *form)
{
    struct form varied = *form;
    form_vary_operands(&varied);
    if (varied.sources[0].place != IN_VGPR)
        form->sources[0] = varied.sources[0];
}

static void add_dual_forms(struct trials *trials, const struct mnemonic *mnemonic,
                           const struct operation *operation)
{
    if (!operation->is_dual || rig.lanes != 32)
        return;
    struct operation other;
    for (const struct mnemonic *each = mnemonics_of_target(); each->name[0]; each++) {
        if (after_prefix(each->name, "v_dual_") && operation_find(each->name, &other)) {
            struct form halves[] = {half_of_dual(mnemonic, operation, 0),
                                    half_of_dual(each, &other, 1)};
            trials_add(trials, "two operations", 2, &halves[0], &halves[1]);
            vary_first_source(&halves[0]);
            vary_first_source(&halves[1]);
            trials_add(trials, "two operations and constants", 2, &halves[0], &halves[1]);
        }
    }
}

static void add_encoding_forms(struct trials *trials, const struct mnemonic *mnemonic,
                               const struct operation *operation)
{
    add_each_select(trials, mnemonic, operation);
    add_each_control(trials, mnemonic, operation);
    add_dual_forms(trials, mnemonic, operation);
}

FAMILY(scalar_alu)
{
    try_each_operation(add_scalar_forms);
}

FAMILY(vector_alu)
{
    try_each_operation(add_vector_forms);
}

FAMILY(sdwa_dpp_and_dual)
{
    try_each_operation(add_encoding_forms);
}
