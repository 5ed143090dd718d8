#include "report/frames.h"

#include <ctype.h>
#include <dwarf.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/fatal.h"

enum {
    LONGEST_SOURCE_TEXT = 160,
    LONGEST_NAME = 120,
};

static struct frame *add_frame(struct frames *frames)
{
    frames->each = must(reallocarray(frames->each, frames->count + 1, sizeof *frames->each));
    return memset(&frames->each[frames->count++], 0, sizeof *frames->each);
}

static void add_source_frame(struct frames *frames, Dwarf_Die *unit, const char *file, int line,
                             int column)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    bool is_relative = *file != '/' && folder;
    struct frame *frame = add_frame(frames);
    *frame = (struct frame){.file = must(strdup(file)), .line = line, .column = column};
    if (asprintf(&frame->path, "%s%s%s", is_relative ? folder : "", is_relative ? "/" : "", file) <
        0)
        fatal("out of memory");
}

/* Adds, innermost first, the calls that were inlined around an address. */
static void add_inlined_calls(struct frames *frames, Dwarf_Die *unit, Dwarf_Die *scope,
                              Dwarf_Files *files, uint64_t address)
{
    FOR_CHILDREN (child, scope)
        if (dwarf_tag(&child) == DW_TAG_namespace || dwarf_haspc(&child, address) > 0)
            add_inlined_calls(frames, unit, &child, files, address);

    if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
        return;
    const char *file = dwarf_filesrc(files, die_number(scope, DW_AT_call_file), NULL, NULL);
    const char *name = dwarf_diename(scope);
    if (!file)
        return;
    frames->each[frames->count - 1].function = must(strdup(name ? name : "?"));
    add_source_frame(frames, unit, file, (int)die_number(scope, DW_AT_call_line),
                     (int)die_number(scope, DW_AT_call_column));
}

/* Code that the compiler added has line 0. It most likely serves the line that follows. */
static Dwarf_Line *find_line(Dwarf_Die *unit, uint64_t *address, int *number)
{
    for (Dwarf_Line *line; (line = dwarf_getsrc_die(unit, *address)); ++*address)
        if (dwarf_lineno(line, number) == 0 && *number > 0)
            return line;
    return NULL;
}

static bool add_from_unit(struct frames *frames, Dwarf_Die *unit, uint64_t address)
{
    int number, column = 0;
    uint64_t asked = address;
    Dwarf_Line *line = dwarf_haspc(unit, address) > 0 ? find_line(unit, &address, &number) : NULL;
    Dwarf_Files *files;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    if (!file || dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return false;
    dwarf_linecol(line, &column);
    add_source_frame(frames, unit, file, number, column);
    frames->each[frames->count - 1].is_guess = address != asked;
    add_inlined_calls(frames, unit, unit, files, address);
    return true;
}

/* Clang writes no index of addresses, so each unit has to be asked. */
static bool add_from_dwarf(struct frames *frames, const struct object *object, uint64_t address)
{
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL; object_next_unit(object, &next, &unit);)
        if (add_from_unit(frames, &unit, address))
            return true;
    return false;
}

void frames_add(struct frames *frames, const struct object *object, uint64_t address)
{
    unsigned first = frames->count;
    if (!add_from_dwarf(frames, object, address - object->bias))
        add_frame(frames);
    frames->each[first].is_caller = first > 0;

    struct frame *outermost = &frames->each[frames->count - 1];
    struct symbol symbol;
    bool has_name = object_symbol_at(object, address, &symbol);
    outermost->function = demangled(has_name ? symbol.name : "?");
    outermost->offset = address - (has_name ? symbol.address : object->bias);
}

void frames_add_exact_line(struct frames *frames, const struct object *object, uint64_t address)
{
    Dwarf_Die unit;
    address -= object->bias;
    for (Dwarf_CU *next = NULL; object_next_unit(object, &next, &unit);) {
        Dwarf_Line *line =
            dwarf_haspc(&unit, address) > 0 ? dwarf_getsrc_die(&unit, address) : NULL;
        const char *file = dwarf_linesrc(line, NULL, NULL);
        int number, column;
        if (file && dwarf_lineno(line, &number) == 0 && number &&
            dwarf_linecol(line, &column) == 0) {
            add_source_frame(frames, &unit, file, number, column);
            return;
        }
    }
}

void frames_remove(struct frames *frames, unsigned index)
{
    struct frame *frame = &frames->each[index];
    free(frame->function);
    free(frame->file);
    free(frame->path);
    free(frame->library);
    memmove(frame, frame + 1, (--frames->count - index) * sizeof *frame);
}

void frames_free(struct frames *frames)
{
    while (frames->count)
        frames_remove(frames, frames->count - 1);
    free(frames->each);
    *frames = (struct frames){0};
}

bool frame_is_users(const struct frame *frame)
{
    return frame->path && !strstr(frame->path, "/include/c++/") &&
           !strstr(frame->path, "/include/hip/") &&
           !after_any_prefix(frame->path,
                             "/usr/include/ /usr/local/include/ /usr/lib/ /usr/bin/ /opt/rocm");
}

const struct frame *frames_foremost(const struct frames *frames)
{
    for (unsigned i = 0; i < frames->count; i++)
        if (frame_is_users(&frames->each[i]))
            return &frames->each[i];
    return frames->count ? frames->each : NULL;
}

/* Source that came from a pipe or a terminal cannot be read again. */
char *source_line_of(const struct frame *frame)
{
    const char *path = frame->path;
    int number = frame->line;
    struct stat status;
    FILE *file =
        path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    while (number > 0 && getline(&text, &capacity, file) >= 0)
        number--;
    fclose(file);
    if (number == 0)
        return text;
    free(text);
    return NULL;
}

void print_source_text(FILE *out, const struct frame *frame)
{
    char *line = source_line_of(frame);
    if (!line)
        return;
    line[strcspn(line, "\r\n")] = '\0';
    const char *text = line + strspn(line, " \t");
    size_t length = strnlen(text, LONGEST_SOURCE_TEXT);
    while ((text[length] & 0xc0) == 0x80) /* the rest of a UTF-8 character */
        length++;
    fprintf(out, "    %6d | ", frame->line);
    for (size_t i = 0; i < length; i++)
        fputc(isascii(text[i]) && iscntrl(text[i]) ? ' ' : text[i], out);
    fputs(text[length] ? "...\n" : "\n", out);
    free(line);
}

void print_name(FILE *out, const char *name)
{
    fprintf(out, "%.*s%s", LONGEST_NAME, name, strlen(name) > LONGEST_NAME ? "..." : "");
}

void print_device_frames(FILE *out, const struct frames *frames)
{
    const struct frame *foremost = frames_foremost(frames);
    for (unsigned i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->each[i];
        const char *lead = i == 0 ? "at" : frame->is_caller ? "called at" : "inlined at";
        fprintf(out, "    %s ", lead);
        if (frame->file) {
            fprintf(out, "%s:%d\n", frame->file, frame->line);
        } else {
            print_name(out, frame->function);
            fprintf(out, "+%#jx%s\n", (uintmax_t)frame->offset,
                    i == 0 ? " (compile with -g for the source line)" : "");
        }
        if (frame == foremost)
            print_source_text(out, frame);
    }
}
