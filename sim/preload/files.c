/* Diverts the paths of the GPU driver. Everything else goes on to the C library. */

/* These would rename or inline the functions defined here. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "preload/preload.h"

enum {
    NOT_OURS = -2,
};

static const char *topology_path(const char *path)
{
    const char *rest = after_prefix(path, "/sys/devices/virtual/kfd/kfd/topology");
    return rest ? rest : after_prefix(path, "/sys/class/kfd/kfd/topology");
}

static int open_simulated(const char *path, int flags)
{
    /* The C library promises that path is not null, but programs test for EFAULT. */
    const char *volatile checked = path;
    if (!checked)
        return NOT_OURS;

    const char *rest;
    if (strcmp(path, "/dev/kfd") == 0)
        return device_open(-1, flags);
    if ((rest = after_prefix(path, "/dev/dri/renderD")))
        return device_open((int)(strtoul(rest, NULL, 10) & INT_MAX), flags);
    if ((rest = topology_path(path)))
        return core()->topology_read(rest);
    if (strcmp(path, "/sys/module/amdgpu/initstate") == 0)
        return core()->topology_read("initstate");
    return NOT_OURS;
}

static mode_t mode_argument(int flags, va_list rest)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

#define OPEN_OR_PASS_ON(function, ...)                                                             \
    va_list rest;                                                                                  \
    va_start(rest, oflag);                                                                         \
    mode_t mode = mode_argument(oflag, rest);                                                      \
    va_end(rest);                                                                                  \
    int descriptor = open_simulated(file, oflag);                                                  \
    return descriptor == NOT_OURS ? NEXT(function)(__VA_ARGS__, mode) : descriptor

EXPORT int open(const char *file, int oflag, ...)
{
    OPEN_OR_PASS_ON(open, file, oflag);
}

EXPORT int openat(int fd, const char *file, int oflag, ...)
{
    OPEN_OR_PASS_ON(openat, fd, file, oflag);
}

/* What open and openat become under _FORTIFY_SOURCE. */
EXPORT int __open_2(const char *file, int oflag)
{
    return open(file, oflag, 0);
}

EXPORT int __openat_2(int fd, const char *file, int oflag)
{
    return openat(fd, file, oflag, 0);
}

EXPORT FILE *fopen(const char *filename, const char *modes)
{
    int descriptor = open_simulated(filename, O_CLOEXEC);
    if (descriptor == NOT_OURS)
        return NEXT(fopen)(filename, modes);
    return descriptor < 0 ? NULL : fdopen(descriptor, modes);
}

EXPORT int access(const char *name, int type)
{
    int descriptor = open_simulated(name, O_CLOEXEC);
    if (descriptor == NOT_OURS)
        return NEXT(access)(name, type);
    if (descriptor < 0)
        return errno == EISDIR ? 0 : -1;
    return close(descriptor);
}

/* A listing of the topology borrows a real DIR, so that calls which are not diverted stay safe. */
static struct listing {
    DIR *_Atomic stream;
    char path[64];
    unsigned position;
    struct dirent entry;
} listings[32];

static struct listing *find_listing(DIR *stream)
{
    for (size_t i = 0; i < LENGTH(listings); i++)
        if (listings[i].stream == stream)
            return &listings[i];
    return NULL;
}

static DIR *open_listing(const char *path)
{
    if (strlen(path) >= sizeof listings->path || !core()->topology_entry(path, 0)) {
        errno = ENOENT;
        return NULL;
    }
    DIR *stream = NEXT(opendir)("/");
    if (!stream)
        return NULL;
    for (size_t i = 0; i < LENGTH(listings); i++) {
        if (atomic_compare_exchange_strong(&listings[i].stream, &(DIR *){NULL}, stream)) {
            snprintf(listings[i].path, sizeof listings[i].path, "%s", path);
            listings[i].position = 0;
            return stream;
        }
    }
    closedir(stream);
    errno = EMFILE;
    return NULL;
}

EXPORT DIR *opendir(const char *name)
{
    const char *path = topology_path(name);
    return path ? open_listing(path) : NEXT(opendir)(name);
}

EXPORT struct dirent *readdir(DIR *dirp)
{
    struct listing *listing = find_listing(dirp);
    if (!listing)
        return NEXT(readdir)(dirp);

    const char *name = core()->topology_entry(listing->path, listing->position);
    if (!*name)
        return NULL;
    listing->entry = (struct dirent){.d_ino = ++listing->position, .d_type = DT_UNKNOWN};
    snprintf(listing->entry.d_name, sizeof listing->entry.d_name, "%s", name);
    return &listing->entry;
}

EXPORT int closedir(DIR *dirp)
{
    struct listing *listing = find_listing(dirp);
    if (listing)
        listing->stream = NULL;
    return NEXT(closedir)(dirp);
}

/* ROCm runs only on 64-bit hosts, where the large-file variants are the same functions. */
_Static_assert(sizeof(off_t) == sizeof(off64_t), "hip-sim needs a 64-bit host");

EXPORT int open64(const char *file, int oflag, ...) __attribute__((alias("open")));
EXPORT int openat64(int fd, const char *file, int oflag, ...) __attribute__((alias("openat")));
EXPORT int __open64_2(const char *file, int oflag) __attribute__((alias("__open_2")));
EXPORT int __openat64_2(int fd, const char *file, int oflag) __attribute__((alias("__openat_2")));
EXPORT FILE *fopen64(const char *filename, const char *modes) __attribute__((alias("fopen")));

EXPORT struct dirent64 *readdir64(DIR *dirp)
{
    return (struct dirent64 *)readdir(dirp);
}
