/* /dev/kfd and the render nodes. Their descriptors lead to empty files that cannot be written, and
 * hold no state, so the program may close, reuse or write to them as it likes. */
#include "preload/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/preload.h"

#define ALL_SEALS (F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE)

/* The file position says which node a descriptor is. */
int device_open(int minor, int flags)
{
    if (minor != KFD_NODE && !core()->gpu(minor)) {
        errno = ENOENT;
        return -1;
    }
    int descriptor =
        memfd_create("hip-sim device", MFD_ALLOW_SEALING | (flags & O_CLOEXEC ? MFD_CLOEXEC : 0));
    if (descriptor >= 0) {
        fcntl(descriptor, F_ADD_SEALS, ALL_SEALS);
        lseek(descriptor, minor, SEEK_SET);
    }
    return descriptor;
}

int device_minor(int descriptor)
{
    int seals = fcntl(descriptor, F_GET_SEALS);
    return seals > 0 && (seals & ALL_SEALS) == ALL_SEALS ? (int)lseek(descriptor, 0, SEEK_CUR) : -1;
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    void *arguments = va_arg(rest, void *);
    va_end(rest);

    if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || device_minor(fd) != KFD_NODE)
        return NEXT(ioctl)(fd, request, arguments);
    int failure = core()->ioctl(request, arguments);
    if (failure)
        errno = failure;
    return failure ? -1 : 0;
}

/* The offset alone decides, since the descriptor may by now be one of the program's files. */
EXPORT void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (is_device_offset((uint64_t)offset))
        return core()->map(addr, len, prot, flags, (uint64_t)offset);
    return NEXT(mmap)(addr, len, prot, flags, fd, offset);
}

EXPORT void *mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset)
    __attribute__((alias("mmap")));

/* The thunk shares the GPU's performance counters between processes through files that it leaves
 * in /dev/shm. It does without them if it cannot have their semaphore. */
EXPORT sem_t *sem_open(const char *name, int oflag, ...)
{
    if (strcmp(name, "hsakmt_semaphore") == 0) {
        errno = EACCES;
        return SEM_FAILED;
    }
    if (!(oflag & O_CREAT))
        return NEXT(sem_open)(name, oflag);

    va_list rest;
    va_start(rest, oflag);
    mode_t mode = va_arg(rest, mode_t);
    unsigned value = va_arg(rest, unsigned);
    va_end(rest);
    return NEXT(sem_open)(name, oflag, mode, value);
}
