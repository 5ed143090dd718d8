/* The HSA runtime lists its code objects for debuggers in _amdgpu_r_debug, each named by a URI:
 * memory://PID#offset=N&size=N or file://PATH#offset=N&size=N. */
#include "report/symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/fatal.h"
#include "common/intern.h"

enum {
    /* Libraries have larger ones, and do not free them. */
    LARGEST_COPY = 32 << 20,
};

/* What was noted of the code object that was loaded last at some address. */
struct load {
    uint64_t number;
    char *copy; /* or NULL */
    size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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

/* Looked up once: a thread that waits for a kernel in a library's constructor holds the lock of the
 * dynamic linker. */
static const struct link_map *first_code_object(void)
{
    static const struct r_debug *_Atomic list;
    void *runtime = list ? NULL : dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (runtime)
        list = dlsym(runtime, "_amdgpu_r_debug");
    return list ? list->r_map : NULL;
}

/* Needs the lock. */
static struct load *load_of(const struct link_map *listed)
{
    static struct intern_table loads;
    struct interned *entry = intern(&loads, &listed->l_addr, sizeof listed->l_addr);
    if (!entry->value)
        entry->value = must(calloc(1, sizeof(struct load)));
    return entry->value;
}

void note_newest_code_object(void)
{
    static uint64_t loads;
    const struct link_map *newest = first_code_object();
    while (newest && newest->l_next)
        newest = newest->l_next;
    if (!newest)
        return;
    bool is_at_risk = after_prefix(newest->l_name, "memory://") &&
                      uri_number(newest->l_name, "size=", SIZE_MAX) <= LARGEST_COPY;
    pthread_mutex_lock(&lock);
    struct load *load = load_of(newest);
    free(load->copy);
    load->copy = is_at_risk ? read_image(newest->l_name, &load->size) : NULL;
    load->number = ++loads;
    pthread_mutex_unlock(&lock);
}

static char *image_of(const struct link_map *listed, size_t *size)
{
    pthread_mutex_lock(&lock);
    const struct load *load = load_of(listed);
    *size = load->size;
    char *image = load->copy ? memcpy(must(malloc(*size)), load->copy, *size) : NULL;
    pthread_mutex_unlock(&lock);
    return image ? image : read_image(listed->l_name, size);
}

/* Code objects do not overlap, so the nearest one below the address is the only candidate. */
static const struct link_map *code_object_of(uint64_t address)
{
    const struct link_map *nearest = NULL;
    for (const struct link_map *each = first_code_object(); each; each = each->l_next)
        if (each->l_addr <= address && (!nearest || each->l_addr > nearest->l_addr))
            nearest = each;
    return nearest;
}

uint64_t code_object_number(uint64_t address)
{
    const struct link_map *listed = code_object_of(address);
    pthread_mutex_lock(&lock);
    uint64_t number = listed ? load_of(listed)->number : 0;
    pthread_mutex_unlock(&lock);
    return number;
}

bool open_code_object(uint64_t address, struct object *object)
{
    const struct link_map *listed = code_object_of(address);
    size_t size;
    char *image = listed ? image_of(listed, &size) : NULL;
    return image && object_open_image(object, image, size, listed->l_addr);
}

char *function_name(uint64_t address)
{
    struct object object;
    struct symbol symbol;
    if (!open_code_object(address, &object))
        return NULL;
    char *name = object_symbol_at(&object, address, &symbol) ? demangled(symbol.name) : NULL;
    object_close(&object);
    return name;
}

/* The HSA runtime's own are in no code object. A kernel whose object cannot be read counts as the
 * program's. */
bool is_runtime_kernel(uint64_t entry)
{
    struct object object;
    struct symbol symbol;
    if (!open_code_object(entry, &object))
        return !code_object_of(entry);
    bool is_runtime =
        !object_symbol_at(&object, entry, &symbol) || after_prefix(symbol.name, "__amd_rocclr_");
    object_close(&object);
    return is_runtime;
}

void add_device_frames(struct frames *frames, uint64_t address)
{
    struct object object;
    if (!open_code_object(address, &object))
        return;
    frames_add(frames, &object, address);
    object_close(&object);
}
