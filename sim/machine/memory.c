#include "machine/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/fatal.h"
#include "common/util.h"

struct buffer {
    uint64_t start, size; /* the start is also the buffer's handle */
    uint64_t exact_size;  /* 0 unless known */
    uint8_t *host;
    uint64_t file_offset; /* 0 for memory that the program owns */
    uint32_t flags;
    uint32_t mapped_gpus;
    const struct gpu *owner;
    bool freed;
    struct buffer *next_retired;
};

atomic_uint memory_generation;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *buffers; /* a tsearch tree */
static struct buffer *_Atomic retired;
static atomic_uint holders;
static uint64_t device_bytes_used[MAX_GPUS];

static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static uint64_t file_size = 1; /* no range starts at 0 */

/* Overlapping ranges compare equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct buffer *a = left, *b = right;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

static struct buffer *find_range(uint64_t start, uint64_t size)
{
    struct buffer key = {.start = start, .size = size};
    struct buffer **node = tfind(&key, &buffers, compare_ranges);
    return node ? *node : NULL;
}

static struct buffer *find_handle(uint64_t handle)
{
    struct buffer *buffer = find_range(handle, 1);
    return buffer && buffer->start == handle ? buffer : NULL;
}

static uint64_t usable_size(const struct buffer *buffer)
{
    return buffer->exact_size ? buffer->exact_size : buffer->size;
}

static bool is_device_memory(const struct buffer *buffer)
{
    return buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM;
}

void memory_attach(int device_file)
{
    file = device_file;
}

uint64_t memory_reserve(uint64_t size, uint64_t alignment)
{
    pthread_mutex_lock(&file_lock);
    uint64_t offset = roundup(file_size, alignment);
    if (ftruncate(file, (off_t)(offset + size)) == 0)
        file_size = offset + size;
    else
        offset = 0;
    pthread_mutex_unlock(&file_lock);
    return offset;
}

/* The program may map a buffer with no access at all, so the simulator maps it for itself. */
static int back_with_file(struct buffer *buffer)
{
    buffer->file_offset = memory_reserve(buffer->size, (uint64_t)getpagesize());
    if (!buffer->file_offset)
        return ENOMEM;
    buffer->host = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, file,
                        (off_t)buffer->file_offset);
    return buffer->host == MAP_FAILED ? ENOMEM : 0;
}

static int back_with_user_memory(struct buffer *buffer, uint64_t address)
{
    buffer->host = (uint8_t *)address;
    /* msync fails if any page of the range is not mapped. */
    return msync(buffer->host, buffer->size, MS_ASYNC) == 0 ? 0 : EFAULT;
}

static int insert(struct buffer *buffer, uint64_t user_address)
{
    uint64_t *used = &device_bytes_used[buffer->owner->index];
    if (find_range(buffer->start, buffer->size))
        return EINVAL;
    if (is_device_memory(buffer) && buffer->size > machine.memory_per_gpu - *used)
        return ENOMEM;

    int failure = buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR
                      ? back_with_user_memory(buffer, user_address)
                      : back_with_file(buffer);
    if (failure)
        return failure;
    must(tsearch(buffer, &buffers, compare_ranges));
    if (is_device_memory(buffer))
        *used += buffer->size;
    return 0;
}

int memory_allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *args)
{
    const struct gpu *owner = machine_find_gpu(args->gpu_id);
    if (!owner || !args->size || !args->va_addr || args->va_addr >= SHARED_APERTURE ||
        args->size > SHARED_APERTURE - args->va_addr)
        return EINVAL;

    struct buffer *buffer = must(malloc(sizeof *buffer));
    *buffer = (struct buffer){
        .start = args->va_addr, .size = args->size, .flags = args->flags, .owner = owner};
    pthread_rwlock_wrlock(&lock);
    int failure = insert(buffer, args->mmap_offset);
    pthread_rwlock_unlock(&lock);
    if (failure) {
        free(buffer);
        return failure;
    }
    args->handle = buffer->start;
    if (buffer->file_offset)
        args->mmap_offset = buffer->file_offset;
    return 0;
}

/* Under the write lock, a holder that comes later cannot have seen the retired buffers. */
static void unmap_retired(void)
{
    while (retired && holders == 0) {
        struct buffer *buffer = retired;
        retired = buffer->next_retired;
        if (buffer->file_offset)
            munmap(buffer->host, buffer->size);
        free(buffer);
    }
}

static void retire(struct buffer *buffer)
{
    tdelete(buffer, &buffers, compare_ranges);
    memory_generation++;
    if (is_device_memory(buffer) && !buffer->freed)
        device_bytes_used[buffer->owner->index] -= buffer->size;
    if (buffer->file_offset)
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->file_offset,
                  (off_t)buffer->size);
    buffer->next_retired = retired;
    retired = buffer;
    unmap_retired();
}

int memory_free(uint64_t handle)
{
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(handle);
    int failure = buffer ? 0 : EINVAL;
    if (buffer)
        retire(buffer);
    pthread_rwlock_unlock(&lock);
    return failure;
}

void memory_hold(void)
{
    holders++;
}

void memory_release(void)
{
    if (--holders == 0 && retired) {
        pthread_rwlock_wrlock(&lock);
        unmap_retired();
        pthread_rwlock_unlock(&lock);
    }
}

int memory_set_mapped(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, bool mapped)
{
    uint32_t gpus = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct gpu *gpu = machine_find_gpu(gpu_ids[i]);
        if (!gpu)
            return EINVAL;
        gpus |= 1U << gpu->index;
    }

    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(handle);
    if (buffer)
        buffer->mapped_gpus = mapped ? buffer->mapped_gpus | gpus : buffer->mapped_gpus & ~gpus;
    if (!mapped)
        memory_generation++;
    pthread_rwlock_unlock(&lock);
    return buffer ? 0 : EINVAL;
}

uint64_t memory_available(const struct gpu *gpu)
{
    pthread_rwlock_rdlock(&lock);
    uint64_t available = machine.memory_per_gpu - device_bytes_used[gpu->index];
    pthread_rwlock_unlock(&lock);
    return available;
}

void *memory_of_handle(uint64_t handle, uint64_t size)
{
    pthread_rwlock_rdlock(&lock);
    const struct buffer *buffer = find_handle(handle);
    void *host = buffer && buffer->size >= size ? buffer->host : NULL;
    pthread_rwlock_unlock(&lock);
    return host;
}

bool memory_find_mapping(const struct gpu *gpu, uint64_t address, struct mapping *mapping)
{
    pthread_rwlock_rdlock(&lock);
    const struct buffer *buffer = find_range(address, 1);
    bool found = buffer && !buffer->freed && bit_field(buffer->mapped_gpus, gpu->index, 1) &&
                 address - buffer->start < usable_size(buffer);
    if (found)
        *mapping = (struct mapping){buffer->start, usable_size(buffer), buffer->host,
                                    buffer->flags & MEMORY_WRITABLE};
    pthread_rwlock_unlock(&lock);
    return found;
}

void *memory_host_pointer(const struct gpu *gpu, uint64_t address, uint64_t size, bool write)
{
    struct mapping mapping;
    return memory_find_mapping(gpu, address, &mapping)
               ? mapping_host_pointer(&mapping, address, size, write)
               : NULL;
}

void memory_set_exact_size(uint64_t start, uint64_t size)
{
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(start);
    if (buffer && size <= buffer->size)
        buffer->exact_size = size;
    pthread_rwlock_unlock(&lock);
}

uint64_t memory_mark_freed(uint64_t start)
{
    uint64_t size = 0;
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(start);
    if (buffer && buffer->exact_size && !buffer->freed) {
        buffer->freed = true;
        memory_generation++;
        size = buffer->size;
        if (is_device_memory(buffer))
            device_bytes_used[buffer->owner->index] -= size;
        madvise(buffer->host, size, buffer->file_offset ? MADV_REMOVE : MADV_DONTNEED);
    }
    pthread_rwlock_unlock(&lock);
    return size;
}

struct nearest_search {
    uint64_t address, distance;
    const struct buffer *best;
};

static void keep_if_nearer(const void *node, VISIT visit, void *context)
{
    (void)visit;
    struct nearest_search *search = context;
    const struct buffer *buffer = *(struct buffer *const *)node;
    uint64_t last = buffer->start + usable_size(buffer) - 1;
    uint64_t distance = search->address < buffer->start ? buffer->start - search->address
                                                        : MAX(search->address, last) - last;
    if (distance < search->distance) {
        search->distance = distance;
        search->best = buffer;
    }
}

bool memory_nearest(const struct gpu *gpu, uint64_t address, struct allocation *allocation)
{
    struct nearest_search search = {.address = address, .distance = 1 << 20};
    pthread_rwlock_rdlock(&lock);
    twalk_r(buffers, keep_if_nearer, &search);
    const struct buffer *buffer = search.best;
    if (buffer)
        *allocation = (struct allocation){
            .start = buffer->start,
            .size = usable_size(buffer),
            .kind = is_device_memory(buffer) ? "device" : "host",
            .freed = buffer->freed,
            .mapped = bit_field(buffer->mapped_gpus, gpu->index, 1),
            .writable = buffer->flags & MEMORY_WRITABLE,
        };
    pthread_rwlock_unlock(&lock);
    return buffer;
}
