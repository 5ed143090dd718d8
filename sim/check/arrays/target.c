#include "check/arrays/target.h"

#include <dwarf.h>

static void narrow_to_inlined(Dwarf_Die *function, Dwarf_Die *scope, uint64_t pc)
{
    FOR_CHILDREN (child, scope) {
        if (dwarf_haspc(&child, pc) > 0) {
            if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
                *function = child;
            narrow_to_inlined(function, &child, pc);
            return;
        }
    }
}

/* Returns how many there are, and finds one of them. */
static unsigned count_declarations(Dwarf_Die *scope, const char *name, Dwarf_Die *found)
{
    unsigned count = 0;
    FOR_CHILDREN (child, scope) {
        const char *own_name = dwarf_diename(&child);
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block) {
            count += count_declarations(&child, name, found);
        } else if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) && own_name &&
                   strcmp(own_name, name) == 0) {
            *found = die_original(child);
            count++;
        }
    }
    return count;
}

/* Other indices go through a pointer, and a class may keep its value anywhere. */
static bool indices_reach_scalar(Dwarf_Die entry, unsigned indices)
{
    Dwarf_Die type;
    if (!die_type(&entry, &type))
        return false;
    while (dwarf_tag(&type) == DW_TAG_array_type) {
        FOR_CHILDREN (dimension, &type)
            indices--;
        if (!die_type(&type, &type))
            return false;
    }
    int tag = dwarf_tag(&type);
    return indices == 0 && (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type ||
                            tag == DW_TAG_pointer_type);
}

const struct variable *find_target(const struct object *object, const struct variables *candidates,
                                   uint64_t pc, const struct subscript *subscript)
{
    const struct variable *target = NULL;
    for (unsigned i = 0; i < candidates->count; i++) {
        const struct variable *each = &candidates->each[i];
        if (!each->entry.addr || strcmp(each->name, subscript->name) != 0)
            continue;
        if (target)
            return NULL;
        target = each;
    }
    Dwarf_Die outer, function, declaration;
    if (!target || !indices_reach_scalar(target->entry, subscript->indices) ||
        !object_function_at(object, pc, &outer))
        return NULL;

    function = outer;
    narrow_to_inlined(&function, &outer, pc - object->bias);
    /* An inlined copy lacks the variables that were optimised away. */
    function = die_original(function);
    unsigned declared = count_declarations(&function, subscript->name, &declaration);
    if (declared)
        return declared == 1 && declaration.addr == die_original(target->entry).addr ? target
                                                                                     : NULL;
    /* In a method or a lambda, the name may be a member's. */
    return target->is_global && !count_declarations(&function, "this", &declaration) ? target
                                                                                     : NULL;
}
