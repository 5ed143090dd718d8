/* What the program and its libraries show about the GPU that they need. */
#include "machine/program.h"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "common/util.h"

#define DEFAULT_TARGET "gfx90a"

struct choice {
    struct target target;
    int merit;
};

/* Even a target that cannot run is worth picking: the program then hears why. */
static int merit(const struct target *target)
{
    if (strcmp(target->name, DEFAULT_TARGET) == 0)
        return 3;
    return target_runs(target) ? 2 : 1;
}

static void consider_bundles(const Elf_Data *section, struct choice *choice)
{
    static const char triple[] = "amdgcn-amd-amdhsa--";
    const char *next = section->d_buf, *end = next + section->d_size;
    while ((next = memmem(next, (size_t)(end - next), triple, strlen(triple)))) {
        next += strlen(triple);
        char rest[48], name[48];
        snprintf(rest, sizeof rest, "%.*s", (int)MIN(end - next, 47), next);

        /* A name is not terminated: the next entry's binary header follows at once. */
        struct target target;
        if (sscanf(rest, "%47[a-z0-9:+-]", name) == 1 && target_parse(name, &target) &&
            merit(&target) > choice->merit)
            *choice = (struct choice){target, merit(&target)};
    }
}

static Elf_Data *find_section(Elf *elf, const char *wanted, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, header) ? elf_strptr(elf, names, header->sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

struct search {
    bool (*ends_at)(Elf *elf, void *context);
    void *context;
};

static int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const struct search *search = context;
    int file =
        open(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool found = elf && search->ends_at(elf, search->context);
    elf_end(elf);
    close(file);
    return found;
}

static bool search_objects(bool (*ends_at)(Elf *, void *), void *context)
{
    elf_version(EV_CURRENT);
    return dl_iterate_phdr(search_object, &(struct search){ends_at, context});
}

static bool has_targets(Elf *elf, void *context)
{
    struct choice *choice = context;
    GElf_Shdr header;
    const Elf_Data *section = find_section(elf, ".hip_fatbin", &header);
    if (section && section->d_buf)
        consider_bundles(section, choice);
    return choice->merit > 0;
}

struct target program_target(void)
{
    struct choice choice = {.merit = 0};
    target_parse(DEFAULT_TARGET, &choice.target);
    search_objects(has_targets, &choice);
    return choice.target;
}

static bool imports_pitched_allocator(Elf *elf, void *unused)
{
    (void)unused;
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Data *symbols = find_section(elf, ".dynsym", &header);
    for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
        const char *name =
            symbol.st_shndx == SHN_UNDEF ? elf_strptr(elf, header.sh_link, symbol.st_name) : NULL;
        if (name && names_include("hipMallocPitch hipMemAllocPitch hipMalloc3D", name))
            return true;
    }
    return false;
}

bool program_allocates_with_pitch(void)
{
    return search_objects(imports_pitched_allocator, NULL);
}
