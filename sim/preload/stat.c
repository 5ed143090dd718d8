/* Test scripts look for /dev/kfd, and skip if it is not there. */
#include "preload/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/preload.h"

/* A real path that answers for a simulated one. */
static const char *stand_in(const char *path)
{
    int descriptor = open_simulated(path, O_CLOEXEC);
    if (descriptor == NOT_OURS)
        return path;
    if (descriptor < 0)
        return errno == EISDIR ? "/" : "/proc/self/absent";
    close(descriptor);
    return after_prefix(path, "/dev/") ? "/dev/null" : "/proc/version";
}

EXPORT int access(const char *name, int type)
{
    return NEXT(access)(stand_in(name), type);
}

EXPORT int eaccess(const char *name, int type)
{
    return NEXT(eaccess)(stand_in(name), type);
}

EXPORT int euidaccess(const char *name, int type)
{
    return NEXT(euidaccess)(stand_in(name), type);
}

EXPORT int faccessat(int fd, const char *file, int type, int flag)
{
    return NEXT(faccessat)(fd, stand_in(file), type, flag);
}

EXPORT int stat(const char *file, struct stat *buf)
{
    return NEXT(stat)(stand_in(file), buf);
}

EXPORT int stat64(const char *file, struct stat64 *buf)
{
    return NEXT(stat64)(stand_in(file), buf);
}

EXPORT int statx(int dirfd, const char *path, int flags, unsigned mask, struct statx *buf)
{
    return NEXT(statx)(dirfd, stand_in(path), flags, mask, buf);
}
