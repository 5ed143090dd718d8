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

/* For the caller to free. */
char *demangled(const char *name);

/* 0 if the entry has no such attribute. */
Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute);

#endif
