#include "report/host_site.h"

#include <link.h>
#include <stdlib.h>

#include "common/fatal.h"
#include "report/stack.h"

enum {
    CALLERS_SHOWN = 2,
};

const struct host_site *host_site_here(void)
{
    return (const struct host_site *)stack_of_this_thread();
}

struct module {
    uint64_t address, bias;
    const char *path; /* empty for the program */
};

static int take_if_around(struct dl_phdr_info *info, size_t size, void *context)
{
    struct module *module = context;
    (void)size;
    module->bias = info->dlpi_addr;
    module->path = info->dlpi_name;
    for (const ElfW(Phdr) *each = info->dlpi_phdr; each < info->dlpi_phdr + info->dlpi_phnum;
         each++)
        if (each->p_type == PT_LOAD &&
            module->address - module->bias - each->p_vaddr < each->p_memsz)
            return true;
    return false;
}

static bool is_plumbing(const char *library)
{
    return after_any_prefix(library, "hip-sim- libamdhip64. libhsa-runtime64. libhsakmt. libc. "
                                     "libpthread. libstdc++. libasan. ld-linux linux-vdso");
}

/* The compiler writes a stub for each kernel, which <<<...>>> calls. */
static bool is_generated(const struct frame *frame)
{
    return strstr(frame->function, "__device_stub__") || strcmp(frame->function, "_start") == 0;
}

static void add_call(struct frames *frames, uint64_t address)
{
    struct module module = {.address = address};
    struct object object;
    if (!dl_iterate_phdr(take_if_around, &module) || is_plumbing(basename(module.path)) ||
        !object_open_file(&object, *module.path ? module.path : "/proc/self/exe", module.bias))
        return;
    unsigned first = frames->count;
    frames_add(frames, &object, address);
    for (unsigned i = frames->count; i-- > first;) {
        if (is_generated(&frames->each[i]))
            frames_remove(frames, i);
        else if (*module.path)
            frames->each[i].library = must(strdup(basename(module.path)));
    }
    object_close(&object);
}

void add_host_frames(struct frames *frames, const struct host_site *site)
{
    const struct interned *stack = (const struct interned *)site;
    /* A call ends just before the address to which it returns. */
    for (size_t i = 0; stack && i < stack->size / sizeof(uintptr_t); i++)
        add_call(frames, ((const uintptr_t *)stack->key)[i] - 1);
}

static bool is_own(const struct frame *frame)
{
    return frame->file ? frame_is_users(frame) : !frame->library;
}

static void print_function(FILE *out, const struct frame *frame)
{
    print_name(out, frame->function);
    if (frame->library)
        fprintf(out, " of %s\n", frame->library);
    else
        fprintf(out, "+%#jx\n", (uintmax_t)frame->offset);
}

static void print_frame(FILE *out, const char *role, const struct frame *frame)
{
    if (frame->file) {
        fprintf(out, "    %s by the host at %s:%d\n", role, frame->file, frame->line);
        print_source_text(out, frame);
    } else {
        fprintf(out, "    %s by the host in ", role);
        print_function(out, frame);
    }
}

void print_host_site(FILE *out, const char *role, const struct host_site *site)
{
    struct frames frames = {0};
    add_host_frames(&frames, site);
    const struct frame *library = NULL;
    unsigned shown = 0;
    for (unsigned i = 0; i < frames.count && shown <= CALLERS_SHOWN; i++) {
        const struct frame *frame = &frames.each[i];
        if (!is_own(frame)) {
            library = frame->library ? frame : library;
        } else if (shown++ == 0) {
            print_frame(out, role, frame);
            if (library) {
                fputs("      through ", out);
                print_function(out, library);
            }
        } else if (frame->file) {
            fprintf(out, "      called from %s:%d\n", frame->file, frame->line);
        }
    }
    if (!shown && library)
        print_frame(out, role, library);
    frames_free(&frames);
}
