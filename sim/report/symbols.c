/* The HSA runtime lists its code objects for debuggers in _amdgpu_r_debug, each named by a URI:
 * memory://PID#offset=N&size=N or file://PATH#offset=N&size=N. */
#include "report/symbols.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util.h"

struct function {
    char *image;
    Elf *elf;
    const char *name;
    uint64_t address, offset; /* in the code object, and in the function */
    bool is_unreadable;
};

/* Memory is read through /proc, which fails where a pointer to freed memory would crash. */
static int open_uri(const char *uri)
{
    const char *escaped = after_prefix(uri, "file://");
    if (!escaped)
        return open("/proc/self/mem", O_RDONLY | O_CLOEXEC);

    char path[PATH_MAX];
    size_t length = 0;
    for (; *escaped && *escaped != '#' && length + 1 < sizeof path; escaped++) {
        path[length++] = *escaped;
        if (*escaped == '%' && escaped[1] && escaped[2]) {
            path[length - 1] = (char)strtol((char[]){escaped[1], escaped[2], '\0'}, NULL, 16);
            escaped += 2;
        }
    }
    path[length] = '\0';
    return open(path, O_RDONLY | O_CLOEXEC);
}

static uint64_t uri_number(const char *uri, const char *key, uint64_t fallback)
{
    const char *found = strstr(strchrnul(uri, '#'), key);
    return found ? strtoull(found + strlen(key), NULL, 0) : fallback;
}

static char *read_image(const char *uri, size_t *size)
{
    struct stat status;
    int file = open_uri(uri);
    if (file < 0)
        return NULL;
    *size = uri_number(uri, "size=", fstat(file, &status) == 0 ? (uint64_t)status.st_size : 0);
    char *image = malloc(*size + 1);
    if (image && pread(file, image, *size, (off_t)uri_number(uri, "offset=", 0)) < (ssize_t)*size) {
        free(image);
        image = NULL;
    }
    close(file);
    return image;
}

static bool find_symbol(struct function *function)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(function->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            function->offset = function->address - symbol.st_value;
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
                function->offset < MAX(symbol.st_size, 1))
                return (function->name = elf_strptr(function->elf, header.sh_link, symbol.st_name));
        }
    }
    return false;
}

static void close_function(struct function *function)
{
    elf_end(function->elf);
    free(function->image);
}

/* Code objects do not overlap, so the nearest one below the address is the only candidate. */
static const struct link_map *code_object_of(uint64_t address)
{
    void *runtime = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    const struct r_debug *list = runtime ? dlsym(runtime, "_amdgpu_r_debug") : NULL;
    const struct link_map *nearest = NULL;
    for (const struct link_map *each = list ? list->r_map : NULL; each; each = each->l_next)
        if (each->l_addr <= address && (!nearest || each->l_addr > nearest->l_addr))
            nearest = each;
    return nearest;
}

static bool find_function(uint64_t address, struct function *function)
{
    const struct link_map *object = code_object_of(address);
    size_t size;
    char *image = object ? read_image(object->l_name, &size) : NULL;
    function->is_unreadable = object && !image;
    if (!image)
        return false;
    elf_version(EV_CURRENT);
    *function = (struct function){
        .image = image, .elf = elf_memory(image, size), .address = address - object->l_addr};
    if (function->elf && find_symbol(function))
        return true;
    close_function(function);
    return false;
}

/* LLVM has brought the C++ library along. */
static char *demangled(const char *name)
{
    char *(*demangle)(const char *, char *, size_t *, int *) =
        dlsym(RTLD_DEFAULT, "__cxa_demangle");
    char *readable = demangle && after_prefix(name, "_Z") ? demangle(name, NULL, NULL, NULL) : NULL;
    return readable ? readable : strdup(name);
}

char *function_name(uint64_t address)
{
    struct function function;
    if (!find_function(address, &function))
        return NULL;
    char *name = demangled(function.name);
    close_function(&function);
    return name;
}

/* The HSA runtime's own are in no code object. A kernel whose object cannot be read counts as the
 * program's. */
bool is_runtime_kernel(uint64_t entry)
{
    struct function function = {.is_unreadable = false};
    if (!find_function(entry, &function))
        return !function.is_unreadable;
    bool is_runtime = after_prefix(function.name, "__amd_rocclr_");
    close_function(&function);
    return is_runtime;
}

static Dwarf_Word attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &found), &value);
    return value;
}

/* Prints, innermost first, the calls that were inlined around an address. */
static void print_inlined_calls(FILE *out, Dwarf_Die *scope, Dwarf_Files *files, uint64_t address)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_namespace || dwarf_haspc(&child, address) > 0)
            print_inlined_calls(out, &child, files, address);

    const char *file = dwarf_filesrc(files, attribute(scope, DW_AT_call_file), NULL, NULL);
    if (dwarf_tag(scope) == DW_TAG_inlined_subroutine && file)
        fprintf(out, "    inlined at %s:%ju\n", file, (uintmax_t)attribute(scope, DW_AT_call_line));
}

/* Code that the compiler added has line 0. It most likely serves the line that follows. */
static Dwarf_Line *find_line(Dwarf_Die *unit, uint64_t *address, int *number)
{
    for (Dwarf_Line *line; (line = dwarf_getsrc_die(unit, *address)); *address += 4)
        if (dwarf_lineno(line, number) == 0 && *number > 0)
            return line;
    return NULL;
}

static bool print_line_in_unit(FILE *out, Dwarf_Die *unit, uint64_t address)
{
    int number;
    Dwarf_Line *line = find_line(unit, &address, &number);
    Dwarf_Files *files;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    if (!file || dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return false;
    fprintf(out, "    at %s:%d\n", file, number);
    print_inlined_calls(out, unit, files, address);
    return true;
}

static bool print_line(FILE *out, const struct function *function)
{
    Dwarf *dwarf = dwarf_begin_elf(function->elf, DWARF_C_READ, NULL);
    Dwarf_CU *next = NULL;
    Dwarf_Die unit;
    bool printed = false;
    while (dwarf && !printed && dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0)
        printed = print_line_in_unit(out, &unit, function->address);
    dwarf_end(dwarf);
    return printed;
}

void print_source_lines(FILE *out, uint64_t address)
{
    struct function function;
    if (!find_function(address, &function))
        return;
    if (!print_line(out, &function)) {
        char *name = demangled(function.name);
        fprintf(out, "    at %s+%#jx (compile with -g for the source line)\n", name,
                (uintmax_t)function.offset);
        free(name);
    }
    close_function(&function);
}
