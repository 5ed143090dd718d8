/* Usage: unknown-instructions FILE...
 * Prints each instruction that hip-sim would refuse in the GPU code objects which the files hold,
 * then a count of those examined. Exits 1 if it printed any, or found no code. */
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "isa/translate.h"

static unsigned long examined, refused;

/* The metadata note names the target. */
static bool find_target(const char *image, size_t size, struct target *target)
{
    static const char triple[] = "amdgcn-amd-amdhsa--";
    const char *found = memmem(image, size, triple, strlen(triple));
    char name[12];
    if (!found || (size_t)(image + size - found) < strlen(triple) + sizeof name)
        return false;
    found += strlen(triple);
    snprintf(name, sizeof name, "%.*s", (int)MIN(strspn(found, "gfx0123456789abc"), 7), found);
    return target_parse(name, target) && target_runs(target);
}

static void examine_text(const char *path, const struct gpu *gpu, const Elf_Data *text)
{
    static struct emitter e;
    struct code *code = code_acquire(gpu, translate_block);
    bool wave32 = target_has(&gpu->target, WAVE32);
    for (size_t position = 0; position < text->d_size;) {
        e = (struct emitter){.code = code,
                             .target = &gpu->target,
                             .mode = 0xf0 | (wave32 ? MODE_WAVE32 : 0),
                             .lanes = wave32 ? 32 : 64};
        struct disassembly next = disassemble(&gpu->target, e.lanes, (char *)text->d_buf + position,
                                              text->d_size - position);
        position += MAX(next.size, 4);
        if (next.first_word == 0 || after_prefix(next.text, "s_code_end"))
            continue; /* padding */
        translate_instruction(&e, &next);
        examined++;
        if (e.refusal) {
            printf("%s: %s: %s: %s\n", path, gpu->target.name, e.refusal, next.text);
            refused++;
        }
    }
    code_release(code);
    code_invalidate(gpu);
}

static void examine_object(const char *path, char *image, size_t size)
{
    Elf *elf = elf_memory(image, size);
    GElf_Ehdr header;
    struct gpu gpu = {.index = 0};
    if (gelf_getehdr(elf, &header) && header.e_machine == EM_AMDGPU &&
        find_target(image, size, &gpu.target)) {
        for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
            GElf_Shdr about;
            if (gelf_getshdr(section, &about) && about.sh_flags & SHF_EXECINSTR && about.sh_size)
                examine_text(path, &gpu, elf_rawdata(section, NULL));
        }
    }
    elf_end(elf);
}

static void examine_file(const char *path)
{
    int file = open(path, O_RDONLY);
    off_t size = lseek(file, 0, SEEK_END);
    char *data = size > 0 ? malloc((size_t)size) : NULL;
    if (!data || pread(file, data, (size_t)size, 0) != size)
        error(2, errno, "cannot read %s", path);
    for (char *position = data;
         (position = memmem(position, (size_t)(data + size - position), ELFMAG, SELFMAG));
         position++)
        examine_object(path, position, (size_t)(data + size - position));
    free(data);
    close(file);
}

int main(int argc, char **argv)
{
    elf_version(EV_CURRENT);
    for (int i = 1; i < argc; i++)
        examine_file(argv[i]);
    printf("%lu instructions examined\n", examined);
    return refused || !examined;
}
