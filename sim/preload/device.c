/* /dev/kfd and the render nodes. All are one sparse file in memory, so mmap needs no hook: the
 * driver hands out offsets into that file. */
#include <errno.h>
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/preload.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int device_file = -1;
static pid_t owner;

/* As with the real driver, a forked child gets memory of its own. */
static int own_device_file(void)
{
    pthread_mutex_lock(&lock);
    if (owner != getpid() || device_file < 0) {
        device_file = memfd_create("hip-sim", MFD_CLOEXEC);
        owner = getpid();
    }
    int file = device_file;
    pthread_mutex_unlock(&lock);
    return file;
}

/* Each descriptor is opened anew, so that its file position can hold the minor. */
int device_open(int render_minor, int flags)
{
    if (render_minor >= 0 && !core()->gpu(render_minor)) {
        errno = ENOENT;
        return -1;
    }
    int file = own_device_file();
    if (file < 0)
        return -1;

    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    int descriptor = NEXT(open)(path, O_RDWR | (flags & O_CLOEXEC));
    if (descriptor >= 0 && render_minor >= 0)
        lseek(descriptor, render_minor, SEEK_SET);
    return descriptor;
}

int device_minor(int descriptor)
{
    return (int)lseek(descriptor, 0, SEEK_CUR);
}

static bool is_device(int descriptor)
{
    struct stat ours, theirs;
    return fstat(device_file, &ours) == 0 && fstat(descriptor, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    void *arguments = va_arg(rest, void *);
    va_end(rest);

    if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE || !is_device(fd))
        return NEXT(ioctl)(fd, request, arguments);
    int failure = core()->ioctl(device_file, request, arguments);
    if (failure)
        errno = failure;
    return failure ? -1 : 0;
}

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
