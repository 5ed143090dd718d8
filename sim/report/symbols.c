/* The HSA runtime lists its code objects for debuggers in _amdgpu_r_debug, each named by a URI:
 * memory://PID#offset=N&size=N or file://PATH#offset=N&size=N. */
#include "report/symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util.h"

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

bool open_code_object(uint64_t address, struct object *object)
{
    const struct link_map *listed = code_object_of(address);
    size_t size;
    char *image = listed ? read_image(listed->l_name, &size) : NULL;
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
