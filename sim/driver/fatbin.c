/* Picks a target from the fat binaries in the program and its libraries. */
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "common/util.h"
#include "driver/machine.h"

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
    const char *at = section->d_buf, *end = at + section->d_size;
    while ((at = memmem(at, (size_t)(end - at), triple, strlen(triple)))) {
        at += strlen(triple);
        char rest[48], name[48];
        snprintf(rest, sizeof rest, "%.*s", (int)MIN(end - at, 47), at);

        /* A name is not terminated: the next entry's binary header follows at once. */
        struct target target;
        if (sscanf(rest, "%47[a-z0-9:+-]", name) == 1 && target_parse(name, &target) &&
            merit(&target) > choice->merit)
            *choice = (struct choice){target, merit(&target)};
    }
}

static Elf_Data *find_fat_binary(Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".hip_fatbin") == 0)
            return elf_rawdata(section, NULL);
    }
    return NULL;
}

static int consider_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct choice *choice = context;
    int file =
        open(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    const Elf_Data *section = elf ? find_fat_binary(elf) : NULL;
    if (section && section->d_buf)
        consider_bundles(section, choice);
    elf_end(elf);
    close(file);
    return choice->merit;
}

struct target target_of_program(void)
{
    struct choice choice = {.merit = 0};
    target_parse(DEFAULT_TARGET, &choice.target);
    elf_version(EV_CURRENT);
    dl_iterate_phdr(consider_object, &choice);
    return choice.target;
}
