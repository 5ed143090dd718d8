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

/* Of code objects, by their size and the address at which they are loaded. */
static struct intern_table copies;
static pthread_mutex_t copies_lock = PTHREAD_MUTEX_INITIALIZER;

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

static const struct link_map *first_code_object(void)
{
    void *runtime = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    const struct r_debug *list = runtime ? dlsym(runtime, "_amdgpu_r_debug") : NULL;
    return list ? list->r_map : NULL;
}

static struct interned *copy_of(const struct link_map *listed)
{
    const uint64_t key[] = {listed->l_addr, uri_number(listed->l_name, "size=", 0)};
    return intern(&copies, key, sizeof key);
}

void keep_newest_code_object(void)
{
    const struct link_map *newest = first_code_object();
    while (newest && newest->l_next)
        newest = newest->l_next;
    if (!newest)
        return;
    size_t size = uri_number(newest->l_name, "size=", SIZE_MAX);
    bool is_at_risk = after_prefix(newest->l_name, "memory://") && size <= LARGEST_COPY;
    pthread_mutex_lock(&copies_lock);
    free(atomic_exchange(&copy_of(newest)->value,
                         is_at_risk ? read_image(newest->l_name, &size) : NULL));
    pthread_mutex_unlock(&copies_lock);
}

static char *image_of(const struct link_map *listed, size_t *size)
{
    pthread_mutex_lock(&copies_lock);
    const char *copy = copy_of(listed)->value;
    *size = uri_number(listed->l_name, "size=", 0);
    char *image = copy ? memcpy(must(malloc(*size)), copy, *size) : NULL;
    pthread_mutex_unlock(&copies_lock);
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
