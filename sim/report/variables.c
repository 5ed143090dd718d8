#include "report/variables.h"

#include <dwarf.h>
#include <stdlib.h>

#include "common/fatal.h"

enum {
    DWARF_FIRST_SCALAR = 32,
};

static void add(struct variables *list, struct variable variable)
{
    list->each = must(reallocarray(list->each, list->count + 1, sizeof *list->each));
    list->each[list->count++] = variable;
}

static void add_entry(struct variables *list, Dwarf_Die *entry, struct variable variable)
{
    Dwarf_Die type;
    variable.name = dwarf_diename(entry);
    variable.entry = *entry;
    if (variable.name && die_type(entry, &type) &&
        dwarf_aggregate_size(&type, &variable.size) == 0 && variable.size)
        add(list, variable);
}

/* A place in memory is one operation, which three more may follow to name the address space. */
struct location {
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t length;
};

static bool find_location(Dwarf_Die *entry, uint64_t pc, struct location *location)
{
    int tag = dwarf_tag(entry);
    return (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
           dwarf_attr(entry, DW_AT_location, &location->attribute) &&
           dwarf_getlocation_addr(&location->attribute, pc, &location->operations,
                                  &location->length, 1) == 1 &&
           (location->length == 1 ||
            (location->length == 4 && location->operations[3].atom == DW_OP_xderef));
}

/* Shared variables have the address 0, if any. */
static bool find_fixed_address(Dwarf_Die *entry, Dwarf_Addr *address)
{
    struct location location;
    Dwarf_Attribute indexed;
    if (!find_location(entry, 0, &location))
        return false;
    *address = location.operations->number;
    return location.operations->atom == DW_OP_addr ||
           (location.operations->atom == DW_OP_addrx &&
            dwarf_getlocation_attr(&location.attribute, location.operations, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

static void add_globals_in(struct variables *list, Dwarf_Die *scope, uint64_t bias)
{
    FOR_CHILDREN (child, scope) {
        Dwarf_Addr address;
        if (dwarf_tag(&child) == DW_TAG_namespace || dwarf_tag(&child) == DW_TAG_subprogram)
            add_globals_in(list, &child, bias);
        else if (find_fixed_address(&child, &address) && address)
            add_entry(list, &child,
                      (struct variable){.start = address + bias,
                                        .is_global = dwarf_tag(scope) != DW_TAG_subprogram});
    }
}

static bool add_symbol(const struct symbol *symbol, void *context)
{
    struct variables *list = context;
    bool is_wanted = !symbol->is_function && !strstr(symbol->name, ".kd");
    for (unsigned i = 0; i < list->count && is_wanted; i++)
        is_wanted = list->each[i].start != symbol->address;
    if (is_wanted)
        add(list, (struct variable){
                      .name = symbol->name, .start = symbol->address, .size = symbol->size});
    return false;
}

static void add_globals(struct variables *list, const struct object *object)
{
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL; object_next_unit(object, &next, &unit);)
        add_globals_in(list, &unit, object->bias);
    object_find_symbol(object, add_symbol, list);
}

struct frame_base {
    unsigned scalar_register;
    uint32_t offset;
};

static void add_locals_in(struct variables *list, Dwarf_Die *scope, uint64_t pc,
                          struct frame_base base)
{
    FOR_CHILDREN (child, scope) {
        struct location location;
        if (dwarf_haspc(&child, pc) > 0)
            add_locals_in(list, &child, pc, base);
        else if (find_location(&child, pc, &location) && location.operations->atom == DW_OP_fbreg)
            add_entry(
                list, &child,
                (struct variable){.start = base.offset + (uint32_t)location.operations->number,
                                  .base_register = base.scalar_register});
    }
}

static unsigned frame_register(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t length;
    bool is_register = dwarf_attr(function, DW_AT_frame_base, &attribute) &&
                       dwarf_getlocation(&attribute, &operations, &length) == 0 && length == 1 &&
                       operations->atom == DW_OP_regx;
    return is_register ? (unsigned)operations->number - DWARF_FIRST_SCALAR : 0;
}

/* A kernel's own frame starts at 0. */
static void add_locals(struct variables *list, const struct object *object, const struct site *site)
{
    for (unsigned level = 0; level <= site->callers; level++) {
        Dwarf_Die function;
        uint64_t pc = site_pc(site, level);
        if (!object_function_at(object, pc, &function))
            continue;
        unsigned base = frame_register(&function);
        if (dwarf_haspc(&function, site->kernel_entry - object->bias) > 0)
            add_locals_in(list, &function, pc - object->bias, (struct frame_base){0});
        else if (site->has_stack && base == FRAME_POINTER)
            add_locals_in(list, &function, pc - object->bias,
                          (struct frame_base){base, site->frame_pointers[level]});
        else if (site->has_stack && base == STACK_POINTER && level == 0)
            add_locals_in(list, &function, pc - object->bias,
                          (struct frame_base){base, site->stack_pointer});
    }
}

/* Newer compilers give shared variables no location, but like all static ones they come first. */
static void add_shared_of(struct variables *list, Dwarf_Die *function)
{
    FOR_CHILDREN (child, function) {
        Dwarf_Addr address;
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            return;
        if (dwarf_tag(&child) == DW_TAG_variable && !dwarf_hasattr(&child, DW_AT_const_value) &&
            (!dwarf_hasattr(&child, DW_AT_location) ||
             (find_fixed_address(&child, &address) && !address)))
            add_entry(list, &child, (struct variable){0});
    }
}

/* LLVM aligns each variable for the widest access that could fit it, and then, again and again,
 * takes the one that needs the least padding, is most aligned, and is largest. */
static bool comes_before(const struct variable *a, const struct variable *b, uint64_t end)
{
    if (roundup(end, a->alignment) != roundup(end, b->alignment))
        return roundup(end, a->alignment) < roundup(end, b->alignment);
    return a->alignment != b->alignment ? a->alignment > b->alignment : a->size > b->size;
}

/* Returns where the last one ends. */
static uint64_t lay_out(struct variables *list)
{
    struct variable *last = list->each + list->count;
    for (struct variable *each = list->each; each < last; each++) {
        each->alignment = MAX(die_number(&each->entry, DW_AT_alignment), 1);
        while (each->alignment < MIN(each->size, WIDEST_SHARED_ACCESS))
            each->alignment *= 2;
    }
    uint64_t end = 0;
    for (struct variable *next = list->each; next < last; next++) {
        for (struct variable *each = next + 1; each < last; each++) {
            if (comes_before(each, next, end)) {
                struct variable displaced = *next;
                *next = *each;
                *each = displaced;
            }
        }
        next->start = roundup(end, next->alignment);
        end = next->start + next->size;
    }
    return end;
}

static bool is_listed(const struct variables *list, unsigned count, const Dwarf_Die *entry)
{
    for (unsigned i = 0; i < count; i++)
        if (list->each[i].entry.addr == entry->addr)
            return true;
    return false;
}

/* A function's variables exist once, however often it is inlined. */
static void add_shared_of_inlined(struct variables *list, Dwarf_Die *scope)
{
    FOR_CHILDREN (child, scope) {
        unsigned before = list->count;
        Dwarf_Die original = die_original(child);
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            add_shared_of(list, &original);
        if (list->count > before && is_listed(list, before, &list->each[before].entry))
            list->count = before;
        add_shared_of_inlined(list, &child);
    }
}

/* Older compilers put them under a function without a name, so those of all kernels look alike. */
static void add_shared_of_nameless(struct variables *list, Dwarf_Die *kernel)
{
    Dwarf_Die unit;
    if (!dwarf_diecu(kernel, &unit, NULL, NULL))
        return;
    FOR_CHILDREN (child, &unit)
        if (dwarf_tag(&child) == DW_TAG_subprogram && !dwarf_diename(&child))
            add_shared_of(list, &child);
}

static bool fills(struct variables *list, uint32_t bytes)
{
    uint64_t end = lay_out(list);
    return end <= bytes && bytes <= roundup(end, WIDEST_SHARED_ACCESS);
}

/* DWARF does not say where these lie, so the compiler's layout is worked out again. It counts only
 * if the variables account for all of the kernel's static shared memory. */
static void add_shared(struct variables *list, const struct object *object, const struct site *site)
{
    Dwarf_Die kernel;
    if (!object_function_at(object, site->kernel_entry, &kernel))
        return;
    add_shared_of(list, &kernel);
    if (fills(list, site->static_shared_bytes))
        return;
    add_shared_of_inlined(list, &kernel);
    add_shared_of_nameless(list, &kernel);
    if (!fills(list, site->static_shared_bytes))
        list->count = 0;
}

struct variables find_variables(const struct object *object, enum space space,
                                const struct site *site)
{
    struct variables list = {0};
    if (space == GLOBAL)
        add_globals(&list, object);
    else if (space == SHARED)
        add_shared(&list, object, site);
    else
        add_locals(&list, object, site);
    return list;
}
