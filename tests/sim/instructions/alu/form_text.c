/* Writes a form as LLVM's assembler reads it. */
#include "form.h"

static void print_range(FILE *text, const char *file, int first, unsigned count)
{
    if (count > 1)
        fprintf(text, "%s[%d:%d]", file, first, first + 1);
    else
        fprintf(text, "%s%d", file, first);
}

static void print_scalar(FILE *text, int number, unsigned count)
{
    if (number == RIG_VCC || number == RIG_EXEC)
        fprintf(text, "%s%s", number == RIG_VCC ? "vcc" : "exec", count > 1 ? "" : "_lo");
    else if (number == RIG_M0)
        fputs("m0", text);
    else if (number >= RIG_TTMP)
        print_range(text, "ttmp", number - RIG_TTMP, count);
    else
        print_range(text, "s", number, count);
}

static void print_place(FILE *text, const struct operand *operand, unsigned count)
{
    switch (operand->place) {
    case IN_VGPR:
    case IN_AGPR:
        print_range(text, operand->place == IN_VGPR ? "v" : "a", operand->number, count);
        break;
    case IN_SGPR:
        print_scalar(text, operand->number, count);
        break;
    case IN_SCC:
    case IN_NULL:
        fputs(operand->place == IN_SCC ? "src_scc" : "null", text);
        break;
    case INLINE_REAL:
        fprintf(text, "%#.17g", inline_reals[operand->number]);
        break;
    default:
        fprintf(text, "%d", operand->place == LITERAL ? 0x1234 : operand->number);
    }
}

/* These give signs in lists. */
static bool lists_signs(const struct form *form)
{
    return form->encoding == LONG_ENCODING && (has_two_parts(form, form->operation.sources[0]) ||
                                               has_trait(&form->operation, SIGNS_IN_NEG));
}

static bool names_halves(const struct form *form)
{
    return assembler_names_halves() && !has_two_parts(form, form->operation.sources[0]) &&
           !has_trait(&form->operation, MIXES_WIDTHS);
}

static void print_operand(FILE *text, const struct form *form, const struct operand *operand,
                          struct type type)
{
    bool negates = operand->negates[0] && !lists_signs(form);
    fprintf(text, "%s%s%s", operand->sign_extends ? "sext(" : "", negates ? "neg(" : "",
            operand->absolute ? "abs(" : "");
    print_place(text, operand, registers_of(form, type));
    if (operand->place == IN_VGPR && type.width == 16 && names_halves(form))
        fputs(operand->is_high[0] ? ".h" : ".l", text);
    fprintf(text, "%.*s", operand->sign_extends + negates + operand->absolute, ")))");
}

static void print_operands(FILE *text, const struct form *form)
{
    const struct operation *operation = &form->operation;
    const struct type mask = {.kind = 'u', .width = rig.lanes};
    struct {
        bool is_shown;
        const struct operand *operand;
        struct type type;
    } list[6] = {
        {operation->result.kind, &form->destination, operation->result},
        {operation->writes_flag && !operation->is_scalar && form->flag_out.number != RIG_EXEC,
         &form->flag_out, mask},
        [5] = {operation->reads_flag && !operation->is_scalar && !operation->flag_is_vcc,
               &form->flag_in, mask},
    };
    if (has_trait(operation, EACH_TO_A_HALF))
        list[0].type.width = 32;
    for (unsigned i = 0; i < operation->source_count; i++) {
        struct type type = operation->sources[i];
        list[2 + i].is_shown = type.role != OLD_DESTINATION && type.role != EXEC_ONLY;
        list[2 + i].operand = &form->sources[i];
        list[2 + i].type = type;
    }
    const char *separator = " ";
    for (size_t i = 0; i < LENGTH(list); i++) {
        if (list[i].is_shown) {
            fputs(separator, text);
            print_operand(text, form, list[i].operand, list[i].type);
            separator = ", ";
        }
    }
}

static void print_list(FILE *text, const char *name, unsigned bits, unsigned usual, unsigned count)
{
    if (bits == usual)
        return;
    fprintf(text, " %s:", name);
    for (unsigned i = 0; i < count; i++)
        fprintf(text, "%c%u", i ? ',' : '[', bits >> i & 1);
    fputc(']', text);
}

static void print_lists(FILE *text, const struct form *form)
{
    unsigned count = form->operation.source_count, all = (1U << count) - 1;
    unsigned high[2] = {0}, negated[2] = {0}, mixed = 0;
    for (unsigned i = 0; i < count; i++) {
        mixed |= (unsigned)form->sources[i].is_mixed_half << i;
        for (unsigned part = 0; part < 2; part++) {
            high[part] |= (unsigned)form->sources[i].is_high[part] << i;
            negated[part] |= (unsigned)form->sources[i].negates[part] << i;
        }
    }
    if (has_trait(&form->operation, MIXES_WIDTHS)) {
        print_list(text, "op_sel", high[0], 0, count);
        print_list(text, "op_sel_hi", mixed, 0, count);
    } else if (lists_signs(form)) {
        /* A dot product's addend has no halves. */
        unsigned halved = form->operation.is_packed ? all : form->operation.sources[0].is_pair * 3;
        print_list(text, "op_sel", high[0], 0, count);
        print_list(text, "op_sel_hi", high[1] | (all & ~halved), all, count);
        print_list(text, "neg_lo", negated[0], 0, count);
        print_list(text, "neg_hi", negated[1], 0, count);
    } else if (!names_halves(form)) {
        print_list(text, "op_sel", high[0] | (unsigned)form->destination.is_high[0] << count, 0,
                   count + 1);
    }
}

static void print_selects(FILE *text, const struct form *form)
{
    static const char *const selects[] = {"DWORD",  "WORD_0", "WORD_1", "BYTE_0",
                                          "BYTE_1", "BYTE_2", "BYTE_3"};
    static const char *const unused[] = {"PAD", "SEXT", "PRESERVE"};
    if (form->operation.result.kind)
        fprintf(text, " dst_sel:%s dst_unused:UNUSED_%s", selects[form->destination.select],
                unused[form->unused]);
    for (unsigned i = 0; i < MIN(form->operation.source_count, 2); i++)
        fprintf(text, " src%u_sel:%s", i, selects[form->sources[i].select]);
}

void form_print(FILE *text, const struct form *form)
{
    bool has_dpp = form->dpp.control != NO_DPP;
    fputs(form->mnemonic->name, text);
    if (form->encoding == LONG_ENCODING && (form->mnemonic->is_short || has_dpp))
        fputs("_e64", text);
    if (form->encoding == SHORT_ENCODING && form->mnemonic->is_long && !has_dpp)
        fputs("_e32", text);
    fputs(has_dpp ? "_dpp" : form->encoding == SDWA_ENCODING ? "_sdwa" : "", text);

    print_operands(text, form);
    if (form->encoding == LONG_ENCODING)
        print_lists(text, form);
    if (form->clamps)
        fputs(" clamp", text);
    if (form->output_exponent)
        fprintf(text, " %s:%d", form->output_exponent < 0 ? "div" : "mul",
                form->output_exponent == 2 ? 4 : 2);
    if (form->encoding == SDWA_ENCODING)
        print_selects(text, form);
    if (has_dpp)
        dpp_print(text, &form->dpp);
}
