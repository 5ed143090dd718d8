/* Diverts the opening of the GPU driver's files. Everything else goes on to the C library. */
#include "preload/paths.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "preload/preload.h"

const char *topology_path(const char *path)
{
    const char *rest = after_prefix(path, "/sys/devices/virtual/kfd/kfd/topology");
    return rest ? rest : after_prefix(path, "/sys/class/kfd/kfd/topology");
}

static int open_render_node(unsigned long minor, int flags)
{
    return device_open(minor >= FIRST_RENDER_MINOR && minor <= INT_MAX ? (int)minor : 0, flags);
}

int open_simulated(const char *path, int flags)
{
    /* The C library promises that path is not null, but programs test for EFAULT. */
    const char *volatile checked = path;
    if (!checked)
        return NOT_OURS;

    const char *rest;
    if (strcmp(path, "/dev/kfd") == 0)
        return device_open(KFD_NODE, flags);
    if ((rest = after_prefix(path, "/dev/dri/renderD")))
        return open_render_node(strtoul(rest, NULL, 10), flags);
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

EXPORT int open64(const char *file, int oflag, ...) __attribute__((alias("open")));
EXPORT int openat64(int fd, const char *file, int oflag, ...) __attribute__((alias("openat")));
EXPORT int __open64_2(const char *file, int oflag) __attribute__((alias("__open_2")));
EXPORT int __openat64_2(int fd, const char *file, int oflag) __attribute__((alias("__openat_2")));
EXPORT FILE *fopen64(const char *filename, const char *modes) __attribute__((alias("fopen")));

/* Debian 12's rocminfo asks this before it asks the runtime. */
EXPORT FILE *popen(const char *command, const char *modes)
{
    return NEXT(popen)(strcmp(command, "lsmod | grep amdgpu") == 0 ? "echo amdgpu" : command,
                       modes);
}
