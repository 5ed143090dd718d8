#include "common/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/util.h"

#define RECORD_NAME "hip-sim run"

enum {
    RECORD_BYTES = 4 << 20,
    /* Above the numbers that programs expect from open, and that scripts pick for themselves. */
    QUIET_DESCRIPTOR = 230,
};

struct membership membership;

struct file_identity identify_file(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return (struct file_identity){0, 0};
    return (struct file_identity){status.st_dev, status.st_ino};
}

/* At the end of a file that cannot grow, a stray write fails. */
static int set_aside(int descriptor)
{
    lseek(descriptor, 0, SEEK_END);
    int moved = fcntl(descriptor, F_DUPFD, QUIET_DESCRIPTOR);
    if (moved < 0)
        moved = fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static struct run *map_record(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return NULL;
    void *run =
        mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return run == MAP_FAILED ? NULL : run;
}

struct run *run_create(const char *suppressions)
{
    size_t log_start = roundup(strlen(suppressions) + 1, _Alignof(struct log_entry));
    struct rlimit file_size;
    getrlimit(RLIMIT_FSIZE, &file_size);
    size_t size = MIN(RECORD_BYTES + log_start, file_size.rlim_cur);
    if (size < sizeof(struct run) + log_start) {
        errno = EFBIG;
        return NULL;
    }

    int descriptor = memfd_create(RECORD_NAME, MFD_ALLOW_SEALING);
    if (descriptor < 0 || ftruncate(descriptor, (off_t)size) != 0 ||
        fcntl(descriptor, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) != 0)
        return NULL;
    struct run *run = map_record(set_aside(descriptor));
    if (!run)
        return NULL;
    run->log_capacity = size - sizeof *run;
    run->log_used = run->log_start = log_start;
    memcpy(run->log, suppressions, strlen(suppressions));
    return run;
}

/* Takes a folder such as /proc/1. Returns the record's descriptor in that process, or -1. */
static int find_descriptor(const char *process)
{
    char path[40], target[40];
    snprintf(path, sizeof path, "%s/fd", process);
    DIR *listing = opendir(path);
    int found = -1;
    for (struct dirent *entry; listing && found < 0 && (entry = readdir(listing));) {
        ssize_t length = readlinkat(dirfd(listing), entry->d_name, target, sizeof target - 1);
        target[MAX(length, 0)] = '\0';
        if (after_prefix(target, "/memfd:" RECORD_NAME " "))
            found = (int)strtol(entry->d_name, NULL, 10);
    }
    if (listing)
        closedir(listing);
    return found;
}

static long parent_of(const char *process)
{
    char path[40], text[512] = "";
    snprintf(path, sizeof path, "%s/status", process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *line = read(file, text, sizeof text - 1) > 0 ? strstr(text, "\nPPid:") : NULL;
    close(file);
    return line ? strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
}

/* The command adopts orphans, so it stays an ancestor of every process. */
static int borrow_from_ancestor(void)
{
    char process[32] = "/proc/self", path[48];
    for (long parent; (parent = parent_of(process)) > 0;) {
        snprintf(process, sizeof process, "/proc/%ld", parent);
        int theirs = find_descriptor(process);
        snprintf(path, sizeof path, "%s/fd/%d", process, theirs);
        int ours = theirs < 0 ? -1 : open(path, O_RDWR);
        if (ours >= 0)
            return set_aside(ours);
    }
    return -1;
}

int run_join(void)
{
    int programs_errno = errno;
    membership.first_stderr = identify_file(STDERR_FILENO);
    int descriptor = find_descriptor("/proc/self");
    if (descriptor < 0)
        descriptor = borrow_from_ancestor();
    membership.run = map_record(descriptor);
    errno = programs_errno;
    return descriptor;
}

struct log_entry *run_log(struct run *run, enum outcome outcome, struct file_identity shown_on,
                          const char *text, size_t length)
{
    size_t size = roundup(sizeof(struct log_entry) + length + 1, _Alignof(struct log_entry));
    uint64_t start = atomic_fetch_add(&run->log_used, size);
    run->outcomes[outcome]++;
    if (start + size > run->log_capacity)
        return NULL;
    struct log_entry *entry = (struct log_entry *)(run->log + start);
    *entry = (struct log_entry){.size = (uint32_t)size,
                                .length = (uint32_t)length,
                                .outcome = outcome,
                                .shown_on = shown_on};
    memcpy(entry->text, text, length);
    return entry;
}

const struct log_entry *run_next_entry(const struct run *run, const struct log_entry *entry)
{
    size_t start = entry ? (size_t)((const char *)entry - run->log) + entry->size : run->log_start;
    const struct log_entry *next = (const struct log_entry *)(run->log + start);
    return start + sizeof *next <= run->log_capacity && next->size ? next : NULL;
}
