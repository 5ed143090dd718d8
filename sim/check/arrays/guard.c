#include "check/arrays/guard.h"

#include <pthread.h>
#include <stdlib.h>

#include "check/arrays/target.h"
#include "common/intern.h"
#include "common/message.h"
#include "report/element.h"
#include "report/symbols.h"
#include "wave/disassemble.h"

enum {
    PAGE_BYTES = 4096,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Opening one is slow, and the next question is mostly about the same. */
static struct recent {
    bool is_open;
    uint64_t number;
    struct object object;
    struct variables globals;
} recent;

static bool open_recent(uint64_t address)
{
    uint64_t number = code_object_number(address);
    if (!number || (recent.is_open && recent.number == number))
        return number;
    if (recent.is_open) {
        free(recent.globals.each);
        object_close(&recent.object);
    }
    recent.number = number;
    recent.is_open = open_code_object(address, &recent.object);
    if (recent.is_open)
        recent.globals = find_variables(&recent.object, GLOBAL, NULL);
    return recent.is_open;
}

/* Constants are left out, since some have no symbol: a string, for one. */
static struct layout *new_layout(const struct kernel *kernel)
{
    bool is_open = open_recent(kernel->entry);
    unsigned count = is_open && object_has_all_symbols(&recent.object) ? recent.globals.count : 0;
    struct layout *layout = must(calloc(1, sizeof *layout + count * sizeof *layout->variables));
    layout->has_dwarf = is_open && recent.object.dwarf;

    uint64_t start = UINT64_MAX, end = 0;
    for (const struct variable *each = recent.globals.each; count--; each++) {
        if (!object_is_in_data(&recent.object, each->start))
            continue;
        layout->variables[layout->count++] =
            (struct named_range){{each->start, each->size}, demangled(each->name)};
        start = MIN(start, each->start);
        end = MAX(end, roundup(each->start + each->size, PAGE_BYTES));
    }
    if (layout->count)
        layout->data = (struct range){start, end - start};
    return layout;
}

const struct layout *layout_of(const struct kernel *kernel)
{
    static struct intern_table by_kernel, by_object;
    const uint64_t key[] = {kernel->entry, kernel->code_serial};
    struct interned *entry = intern(&by_kernel, key, sizeof key);
    if (!entry->value) {
        uint64_t number = code_object_number(kernel->entry);
        struct interned *object = intern(&by_object, &number, sizeof number);
        pthread_mutex_lock(&lock);
        if (!object->value)
            object->value = new_layout(kernel);
        entry->value = object->value;
        pthread_mutex_unlock(&lock);
    }
    return entry->value;
}

static bool find_subscript_of(const struct access *access, struct subscript *subscript)
{
    struct frames frames = {0};
    frames_add_exact_line(&frames, &recent.object, access->pc);
    char *line = frames.count && frame_is_users(frames.each) ? source_line_of(frames.each) : NULL;
    bool found =
        line && find_subscript(line, frames.each->column, access->type->direction, subscript);
    free(line);
    frames_free(&frames);
    return found;
}

/* Such an instruction may serve two arrays, under the line of one. */
static bool has_two_addresses(const struct site *site)
{
    struct disassembly code;
    return !disassemble_at(site->gpu, site->lanes, site->pc, &code) ||
           after_any_prefix(code.text, "ds_read2 ds_write2 ds_load_2addr ds_store_2addr");
}

/* Places in a frame come out as offsets from its base. The caller frees the list. */
static struct variables variables_for(const struct site *site, enum space space)
{
    if (space == GLOBAL) {
        struct variables copy = recent.globals;
        size_t bytes = copy.count * sizeof *copy.each;
        copy.each = copy.count ? memcpy(must(malloc(bytes)), copy.each, bytes) : NULL;
        return copy;
    }
    return find_variables(&recent.object, space,
                          &(struct site){.kernel_entry = site->kernel_entry,
                                         .pc = site->pc,
                                         .static_shared_bytes = site->static_shared_bytes,
                                         .has_stack = true});
}

static struct guard *guard_for(const struct variable *target, const struct variables *list)
{
    struct guard *guard = must(calloc(1, sizeof *guard + list->count * sizeof *guard->starts));
    guard->base_register = target->base_register;
    guard->size = target->size;
    guard->alignment = target->alignment;
    guard->name = must(strdup(target->name));
    for (const struct variable *each = list->each; each < list->each + list->count; each++) {
        if (may_have_changed_places(target, each))
            guard->starts[guard->places++] = each->start;
        if (target->alignment && each != target)
            guard->neighbour_sizes[guard->neighbours++] = (uint32_t)each->size;
    }
    return guard;
}

bool could_lie_around(const struct guard *guard, uint64_t first, uint64_t last)
{
    for (unsigned before = 0; guard->alignment && before < 1U << guard->neighbours; before++) {
        uint64_t packed = 0, padded = 0;
        for (unsigned i = 0; i < guard->neighbours; i++) {
            packed += before >> i & 1 ? guard->neighbour_sizes[i] : 0;
            padded +=
                before >> i & 1 ? roundup(guard->neighbour_sizes[i], WIDEST_SHARED_ACCESS) : 0;
        }
        for (uint64_t start = roundup(packed, guard->alignment);
             start <= roundup(padded, guard->alignment); start += guard->alignment)
            if (start <= first && last < start + guard->size)
                return true;
    }
    return false;
}

static struct guard *new_guard(const struct site *site, const struct access *access)
{
    struct subscript subscript;
    if (!open_recent(site->pc) || (access->space == GLOBAL && recent.globals.count == 0) ||
        !find_subscript_of(access, &subscript) || has_two_addresses(site))
        return NULL;
    struct variables list = variables_for(site, access->space);
    const struct variable *target = find_target(&recent.object, &list, site->pc, &subscript);
    struct guard *guard = target && (access->space != SHARED || list.count <= MOST_NEIGHBOURS + 1)
                              ? guard_for(target, &list)
                              : NULL;
    free(list.each);
    return guard;
}

struct guard *guard_of(const struct wave *wave, const struct access *access)
{
    static struct intern_table guards;
    static char none;
    const struct kernel *kernel = wave->group->kernel;
    const uint64_t key[] = {(uintptr_t)layout_of(kernel), kernel->entry, access->pc, access->space};
    struct interned *entry = intern(&guards, key, sizeof key);
    if (!entry->value) {
        pthread_mutex_lock(&lock);
        if (!entry->value) {
            struct guard *guard = new_guard(SITE(wave, access->pc, NO_LANE), access);
            entry->value = guard ? (void *)guard : &none;
        }
        pthread_mutex_unlock(&lock);
    }
    return entry->value == &none ? NULL : entry->value;
}

char *name_element(const struct site *site, enum space space, const struct guard *guard,
                   int64_t offset)
{
    struct message name;
    FILE *out = message_start(&name);
    pthread_mutex_lock(&lock);
    struct variables list = {0};
    if (open_recent(site->pc))
        list = variables_for(site, space);
    for (unsigned i = 0; i < list.count; i++)
        if (strcmp(list.each[i].name, guard->name) == 0 && list.each[i].entry.addr)
            print_element(out, &list.each[i], list.each[i].start + (uint64_t)offset);
    free(list.each);
    pthread_mutex_unlock(&lock);
    return message_finish(&name);
}
