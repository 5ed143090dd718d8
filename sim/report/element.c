#include "report/element.h"

#include <dwarf.h>
#include <stdlib.h>

#include "report/symbols.h"

static void print_path(FILE *out, Dwarf_Die *type, int64_t offset);

static int64_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size;
    return dwarf_aggregate_size(type, &size) == 0 ? (int64_t)size : 0;
}

static void print_indices(FILE *out, Dwarf_Die *array, int64_t offset)
{
    int64_t stride = size_of(array);
    FOR_CHILDREN (dimension, array) {
        int64_t count = (int64_t)die_number(&dimension, DW_AT_count);
        if (count <= 0 || stride < count)
            return;
        stride /= count;
        int64_t index = offset / stride - (offset % stride < 0);
        fprintf(out, "[%jd]", (intmax_t)index);
        offset -= index * stride;
    }
    Dwarf_Die element;
    if (die_type(array, &element))
        print_path(out, &element, offset);
}

static void print_member(FILE *out, Dwarf_Die *structure, int64_t offset)
{
    FOR_CHILDREN (member, structure) {
        Dwarf_Die type;
        int64_t within = offset - (int64_t)die_number(&member, DW_AT_data_member_location);
        if (dwarf_hasattr(&member, DW_AT_data_member_location) && die_type(&member, &type) &&
            within >= 0 && within < size_of(&type)) {
            if (dwarf_diename(&member))
                fprintf(out, ".%s", dwarf_diename(&member));
            print_path(out, &type, within);
            return;
        }
    }
}

/* Nothing tells which member of a union is meant. */
static void print_path(FILE *out, Dwarf_Die *type, int64_t offset)
{
    if (dwarf_tag(type) == DW_TAG_array_type)
        print_indices(out, type, offset);
    else if (dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_class_type)
        print_member(out, type, offset);
}

void print_element(FILE *out, const struct variable *variable, uint64_t address)
{
    int64_t offset = (int64_t)(address - variable->start);
    Dwarf_Die entry = variable->entry, type;
    if (entry.addr && die_type(&entry, &type)) {
        fputs(variable->name, out);
        print_path(out, &type, offset);
    } else {
        char *name = demangled(variable->name);
        fprintf(out, "byte %jd of %s", (intmax_t)offset, name);
        free(name);
    }
}

static void print_candidates(FILE *out, const struct variables *list, const struct variable *found,
                             uint64_t offset)
{
    const char *lead = "    that is ";
    for (const struct variable *each = list->each; each < list->each + list->count; each++) {
        if (may_have_changed_places(found, each)) {
            fputs(lead, out);
            print_element(out, each, each->start + offset);
            lead = " or ";
        }
    }
    fputc('\n', out);
}

void print_variable_at(FILE *out, enum space space, uint64_t address, const struct site *site)
{
    struct object object;
    if ((space != GLOBAL && !site) ||
        !open_code_object(space == GLOBAL ? address : site->pc, &object))
        return;
    struct variables list = find_variables(&object, space, site);
    for (const struct variable *each = list.each; each < list.each + list.count; each++) {
        if (variable_holds(each, address)) {
            print_candidates(out, &list, each, address - each->start);
            break;
        }
    }
    free(list.each);
    object_close(&object);
}
