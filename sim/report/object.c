#include "report/object.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/fatal.h"

static bool finish_opening(struct object *object)
{
    if (!object->elf) {
        free(object->image);
        return false;
    }
    object->recent_function = must(calloc(1, sizeof *object->recent_function));
    object->dwarf = dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
    return true;
}

bool object_open_image(struct object *object, char *image, size_t size, uint64_t bias)
{
    elf_version(EV_CURRENT);
    *object = (struct object){.elf = elf_memory(image, size), .bias = bias, .image = image};
    return finish_opening(object);
}

/* The descriptor is closed at once, since the program may count on getting its number. */
bool object_open_file(struct object *object, const char *path, uint64_t bias)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    elf_version(EV_CURRENT);
    *object = (struct object){.elf = elf_begin(file, ELF_C_READ_MMAP, NULL), .bias = bias};
    elf_cntl(object->elf, ELF_C_FDREAD);
    close(file);
    return finish_opening(object);
}

void object_close(struct object *object)
{
    dwarf_end(object->dwarf);
    elf_end(object->elf);
    free(object->recent_function);
    free(object->image);
}

bool object_find_symbol(const struct object *object,
                        bool (*visit)(const struct symbol *symbol, void *context), void *context)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym entry;
        for (int i = 0; gelf_getsym(table, i, &entry); i++) {
            unsigned type = GELF_ST_TYPE(entry.st_info);
            struct symbol symbol = {elf_strptr(object->elf, header.sh_link, entry.st_name),
                                    entry.st_value + object->bias, entry.st_size, type == STT_FUNC};
            if ((type == STT_FUNC || type == STT_OBJECT) && entry.st_shndx != SHN_UNDEF &&
                symbol.name && visit(&symbol, context))
                return true;
        }
    }
    return false;
}

static bool take_if_around(const struct symbol *symbol, void *context)
{
    struct symbol *wanted = context;
    if (wanted->address - symbol->address >= MAX(symbol->size, 1))
        return false;
    *wanted = *symbol;
    return true;
}

bool object_symbol_at(const struct object *object, uint64_t address, struct symbol *symbol)
{
    symbol->address = address;
    return object_find_symbol(object, take_if_around, symbol);
}

static bool find_section(const struct object *object, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(object->elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        const char *own_name =
            gelf_getshdr(section, header) ? elf_strptr(object->elf, names, header->sh_name) : NULL;
        if (own_name && strcmp(own_name, name) == 0)
            return true;
    }
    return false;
}

bool object_has_all_symbols(const struct object *object)
{
    GElf_Shdr header;
    return find_section(object, ".symtab", &header);
}

static bool is_in_section(const struct object *object, const char *name, uint64_t address)
{
    GElf_Shdr header;
    return find_section(object, name, &header) &&
           address - object->bias - header.sh_addr < header.sh_size;
}

bool object_is_in_data(const struct object *object, uint64_t address)
{
    return is_in_section(object, ".data", address) || is_in_section(object, ".bss", address);
}

bool object_next_unit(const struct object *object, Dwarf_CU **position, Dwarf_Die *unit)
{
    return object->dwarf &&
           dwarf_get_units(object->dwarf, *position, position, NULL, NULL, unit, NULL) == 0;
}

static bool find_function(Dwarf_Die *scope, uint64_t address, Dwarf_Die *function)
{
    FOR_CHILDREN (child, scope) {
        if (dwarf_tag(&child) == DW_TAG_namespace && find_function(&child, address, function))
            return true;
        if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) {
            *function = child;
            return true;
        }
    }
    return false;
}

bool object_function_at(const struct object *object, uint64_t address, Dwarf_Die *function)
{
    Dwarf_Die unit, *recent = object->recent_function;
    address -= object->bias;
    bool found = recent->addr && dwarf_haspc(recent, address) > 0;
    for (Dwarf_CU *next = NULL; !found && object_next_unit(object, &next, &unit);)
        found = dwarf_haspc(&unit, address) > 0 && find_function(&unit, address, recent);
    *function = *recent;
    return found;
}

static char *(*demangle)(const char *, char *, size_t *, int *);

/* LLVM has brought the C++ library along. Later, another thread may hold the linker's lock. */
__attribute__((constructor)) static void find_demangler(void)
{
    demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
}

char *demangled(const char *name)
{
    char *readable = demangle && after_prefix(name, "_Z") ? demangle(name, NULL, NULL, NULL) : NULL;
    return readable ? readable : must(strdup(name));
}

Dwarf_Word die_number(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value);
    return value;
}

bool die_type(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &found), type) &&
           dwarf_peel_type(type, type) == 0;
}

Dwarf_Die die_original(Dwarf_Die die)
{
    Dwarf_Attribute attribute;
    dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &die);
    return die;
}
