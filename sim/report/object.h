/* An ELF file that is loaded, on a GPU or on the host. Addresses are those of the loaded copy. */
#ifndef SIM_OBJECT_H
#define SIM_OBJECT_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

struct object {
    Elf *elf;
    Dwarf *dwarf;  /* NULL without -g */
    uint64_t bias; /* what loading has added to the file's addresses */
    char *image;
    Dwarf_Die *recent_function; /* a search reads a whole unit, so its result is kept */
};

struct symbol {
    const char *name; /* good until the object is closed */
    uint64_t address, size;
    bool is_function;
};

/* The object takes over the image, which comes from malloc. */
bool object_open_image(struct object *object, char *image, size_t size, uint64_t bias);
bool object_open_file(struct object *object, const char *path, uint64_t bias);
void object_close(struct object *object);

/* Visits the functions and variables, some of them twice, until a visit returns true. */
bool object_find_symbol(const struct object *object,
                        bool (*visit)(const struct symbol *symbol, void *context), void *context);
bool object_symbol_at(const struct object *object, uint64_t address, struct symbol *symbol);

/* Whether it has not been stripped. */
bool object_has_all_symbols(const struct object *object);
/* Whether an address is in .data or .bss. */
bool object_is_in_data(const struct object *object, uint64_t address);

/* Start with a NULL. Returns false after the last. */
bool object_next_unit(const struct object *object, Dwarf_CU **position, Dwarf_Die *unit);
/* The entry of the function around an address, and not of one inlined there. */
bool object_function_at(const struct object *object, uint64_t address, Dwarf_Die *function);

/* For the caller to free. */
char *demangled(const char *name);

/* 0 if the entry has no such attribute. */
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute);

/* Without typedefs and qualifiers. */
bool die_type(Dwarf_Die *die, Dwarf_Die *type);

/* The entry of which this one is an inlined copy, or else itself. */
Dwarf_Die die_original(Dwarf_Die die);

/* These two give zeros if there is none. */
static inline Dwarf_Die die_first_child(Dwarf_Die *parent)
{
    Dwarf_Die child;
    return dwarf_child(parent, &child) == 0 ? child : (Dwarf_Die){0};
}

static inline Dwarf_Die die_next_sibling(Dwarf_Die *die)
{
    Dwarf_Die next;
    return dwarf_siblingof(die, &next) == 0 ? next : (Dwarf_Die){0};
}

#define FOR_CHILDREN(child, parent)                                                                \
    for (Dwarf_Die child = die_first_child(parent); (child).addr;                                  \
         (child) = die_next_sibling(&(child)))

#endif
