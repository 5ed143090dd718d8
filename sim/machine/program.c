#include "machine/program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include "common/message.h"
#include "machine/bundle.h"

#define DEFAULT_TARGET "gfx90a"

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
    bool (*ends_at)(Elf *elf, const char *path, void *context);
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
    bool found = elf && search->ends_at(elf, object->dlpi_name, search->context);
    elf_end(elf);
    close(file);
    return found;
}

static bool search_objects(bool (*ends_at)(Elf *, const char *, void *), void *context)
{
    elf_version(EV_CURRENT);
    return dl_iterate_phdr(search_object, &(struct search){ends_at, context});
}

static struct code_targets targets_in(Elf *elf)
{
    struct code_targets targets = {.count = 0};
    GElf_Shdr header;
    const Elf_Data *section = find_section(elf, ".hip_fatbin", &header);
    if (section && section->d_buf)
        add_targets_of_bundle(&targets, section->d_buf, section->d_size);
    section = find_section(elf, ".llvm.offloading", &header); /* OpenMP's */
    if (section && section->d_buf)
        add_targets_named_in(&targets, section->d_buf, section->d_size);
    return targets;
}

/* Even a target that cannot run is worth picking: the program then hears why. */
static int merit(const struct target *target)
{
    if (strcmp(target->name, DEFAULT_TARGET) == 0)
        return 3;
    return target_runs(target) ? 2 : 1;
}

static bool pick_target(Elf *elf, const char *path, void *best)
{
    (void)path;
    struct code_targets targets = targets_in(elf);
    int best_merit = 0;
    for (unsigned i = 0; i < targets.count; i++) {
        struct target target;
        if (target_parse(targets.names[i], &target) && merit(&target) > best_merit) {
            best_merit = merit(&target);
            *(struct target *)best = target;
        }
    }
    return best_merit > 0;
}

struct target program_target(void)
{
    struct target best;
    target_parse(DEFAULT_TARGET, &best);
    search_objects(pick_target, &best);
    return best;
}

static bool hint_if_without_code(Elf *elf, const char *path, void *context)
{
    const struct target *gpu = context;
    struct code_targets targets = targets_in(elf);
    bool fits = false;
    for (unsigned i = 0; i < targets.count; i++)
        fits |= target_takes_code(gpu, targets.names[i]);
    if (targets.count == 0 || (fits && target_runs(gpu)))
        return false;

    struct message message;
    FILE *out = message_start(&message);
    fprintf(out, "hip-sim: %s has ", *path ? basename(path) : program_invocation_short_name);
    if (!fits)
        fprintf(out, "no code for %s%s, only ", gpu->name, gpu->xnack ? ":xnack+" : "");
    fputs(fits ? "code for" : "for", out);
    for (unsigned i = 0; i < targets.count; i++)
        fprintf(out, "%s %s", i ? "," : "", targets.names[i]);
    fputs("; pick one with --gpu, or build with another --offload-arch\n", out);
    message_announce(&message, HINT);
    return false;
}

void program_hint_at_missing_code(const struct target *target)
{
    /* The runtime then takes code for another target. */
    if (getenv("HSA_OVERRIDE_GFX_VERSION"))
        return;
    if (!target_runs(target)) {
        char hint[128];
        snprintf(
            hint, sizeof hint,
            "hip-sim: %s is unknown to this simulator or its ROCm; see 'hip-sim --list-gpus'\n",
            target->name);
        announce(HINT, hint);
    }
    struct target gpu = *target;
    search_objects(hint_if_without_code, &gpu);
}

static bool imports_pitched_allocator(Elf *elf, const char *path, void *unused)
{
    (void)path, (void)unused;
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
