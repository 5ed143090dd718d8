#include "machine/memory.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/fatal.h"
#include "common/util.h"
#include "machine/backing.h"

struct buffer {
    uint64_t start, size; /* the start is also the buffer's handle */
    uint64_t exact_size;  /* 0 unless known */
    uint64_t gap; /* bytes after it that are mapped for the program, but belong to no buffer */
    uint8_t *host;
    uint32_t flags;
    uint32_t mapped_gpus;
    const struct gpu *owner;
    bool freed;
    const struct host_site *allocated_at, *freed_at;
};

atomic_uint memory_generation;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *buffers; /* a tsearch tree */
static uint64_t device_bytes_used[MAX_GPUS];

/* Overlapping ranges compare equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct buffer *a = left, *b = right;
    if (a->start < b->start)
        return b->start - a->start < a->size + a->gap ? 0 : -1;
    return a->start - b->start < b->size + b->gap ? 0 : 1;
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

static bool is_user_memory(const struct buffer *buffer)
{
    return buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR;
}

static bool is_device_memory(const struct buffer *buffer)
{
    return buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM;
}

/* The program may map a buffer with no access at all, so the simulator has a view of its own. */
static int back_with_own_memory(struct buffer *buffer)
{
    buffer->host = backing_take(buffer->start, buffer->size);
    return buffer->host ? 0 : ENOMEM;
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

    int failure = is_user_memory(buffer) ? back_with_user_memory(buffer, user_address)
                                         : back_with_own_memory(buffer);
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
    if (!is_user_memory(buffer))
        args->mmap_offset = DEVICE_OFFSET + buffer->start;
    return 0;
}

static void destroy(struct buffer *buffer)
{
    tdelete(buffer, &buffers, compare_ranges);
    memory_generation++;
    if (is_device_memory(buffer) && !buffer->freed)
        device_bytes_used[buffer->owner->index] -= buffer->size;
    if (!is_user_memory(buffer))
        backing_return(buffer->host, buffer->start, buffer->size);
    if (buffer->gap)
        munmap((void *)(buffer->start + buffer->size), buffer->gap);
    free(buffer);
}

int memory_free(uint64_t handle)
{
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(handle);
    int failure = buffer ? 0 : EINVAL;
    if (buffer)
        destroy(buffer);
    pthread_rwlock_unlock(&lock);
    return failure;
}

/* Under --check each small allocation would cost the program a mapping, and Linux allows only about
 * 65,000. If the guard pages up to the next buffer are mapped too, it joins the two into one. */
static void close_gap_after(struct buffer *buffer)
{
    uint64_t end = buffer->start + buffer->size;
    const struct buffer *next = find_range(end, 2 * GUARD_PAGES * (uint64_t)getpagesize());
    uint64_t gap = next ? next->start - end : 0;
    if (!gap || buffer->gap || !backing_is_mirrored(buffer->start, buffer->size + gap) ||
        mmap((void *)end, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
             0) == MAP_FAILED)
        return;
    buffer->gap = gap;
    backing_map(buffer->host + buffer->size, (void *)end, gap, PROT_READ | PROT_WRITE, MAP_FIXED);
    /* Mappings join only if they are alike, and some runtimes do this to theirs. */
    madvise((void *)buffer->start, buffer->size + gap, MADV_DONTFORK);
}

void *memory_map_for_program(void *where, size_t size, int protection, int flags, uint64_t offset)
{
    uint64_t address = offset - DEVICE_OFFSET;
    if (address == 0)
        return mmap(where, size, protection, (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS, -1,
                    0);

    void *view = MAP_FAILED;
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(address);
    if (buffer && !is_user_memory(buffer) && size <= buffer->size)
        view = backing_map(buffer->host, where, size, protection, flags);
    else
        errno = EINVAL;
    if (settings.check && view == (void *)address && is_device_memory(buffer) &&
        protection != PROT_NONE)
        close_gap_after(buffer);
    pthread_rwlock_unlock(&lock);
    return view;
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

static bool host_allows(uint64_t start, uint64_t size, bool write)
{
    return !find_range(start, size) &&
           madvise((void *)start, size, write ? MADV_POPULATE_WRITE : MADV_POPULATE_READ) == 0;
}

/* With XNACK a GPU may use any page that the process may. An access may run into a second one. */
static bool find_pageable(uint64_t address, bool write, struct mapping *mapping)
{
    uint64_t page = (uint64_t)getpagesize(), start = address - address % page;
    for (uint64_t size = 2 * page; size > 0; size -= page) {
        if (host_allows(start, size, write)) {
            *mapping = (struct mapping){start, size, (uint8_t *)start, write};
            return true;
        }
    }
    return false;
}

bool memory_find_mapping(const struct gpu *gpu, uint64_t address, bool write,
                         struct mapping *mapping)
{
    pthread_rwlock_rdlock(&lock);
    const struct buffer *buffer = find_range(address, 1);
    bool found = buffer && !buffer->freed && bit_field(buffer->mapped_gpus, gpu->index, 1) &&
                 address - buffer->start < usable_size(buffer) &&
                 (!write || buffer->flags & MEMORY_WRITABLE);
    if (found)
        *mapping = (struct mapping){buffer->start, usable_size(buffer), buffer->host,
                                    buffer->flags & MEMORY_WRITABLE};
    else if (machine.xnack)
        found = find_pageable(address, write, mapping);
    pthread_rwlock_unlock(&lock);
    return found;
}

void *memory_host_pointer(const struct gpu *gpu, uint64_t address, uint64_t size, bool write)
{
    struct mapping mapping;
    return memory_find_mapping(gpu, address, write, &mapping)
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

/* With its gap, or the mapping would no longer join its neighbours. */
bool memory_protect(uint64_t start, int protection)
{
    pthread_rwlock_rdlock(&lock);
    const struct buffer *buffer = find_handle(start);
    bool is_done = buffer && mprotect((void *)start, buffer->size + buffer->gap, protection) == 0;
    pthread_rwlock_unlock(&lock);
    return is_done;
}

void memory_set_fine_grained(uint64_t address, bool is_fine_grained)
{
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_range(address, 1);
    if (buffer)
        buffer->flags = (buffer->flags & ~(uint32_t)KFD_IOC_ALLOC_MEM_FLAGS_COHERENT) |
                        (is_fine_grained ? KFD_IOC_ALLOC_MEM_FLAGS_COHERENT : 0);
    memory_generation++;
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
        madvise(buffer->host, size, is_user_memory(buffer) ? MADV_DONTNEED : MADV_REMOVE);
    }
    pthread_rwlock_unlock(&lock);
    return size;
}

void memory_note_host_site(uint64_t start, const struct host_site *site, bool frees)
{
    pthread_rwlock_wrlock(&lock);
    struct buffer *buffer = find_handle(start);
    if (buffer && !buffer->freed)
        *(frees ? &buffer->freed_at : &buffer->allocated_at) = site;
    pthread_rwlock_unlock(&lock);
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

static struct allocation describe(const struct buffer *buffer, const struct gpu *gpu)
{
    return (struct allocation){
        .start = buffer->start,
        .size = usable_size(buffer),
        .kind = is_device_memory(buffer) ? "device" : "host",
        .allocated_at = buffer->allocated_at,
        .freed_at = buffer->freed_at,
        .freed = buffer->freed,
        .mapped = bit_field(buffer->mapped_gpus, gpu->index, 1),
        .writable = buffer->flags & MEMORY_WRITABLE,
        .is_fine_grained = buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_COHERENT,
        .is_registered = is_user_memory(buffer),
        .home = is_device_memory(buffer) ? buffer->owner : NULL,
    };
}

bool memory_allocation_at(uint64_t address, struct allocation *allocation)
{
    pthread_rwlock_rdlock(&lock);
    const struct buffer *buffer = find_range(address, 1);
    if (buffer)
        *allocation = describe(buffer, buffer->owner);
    pthread_rwlock_unlock(&lock);
    return buffer;
}

bool memory_nearest(const struct gpu *gpu, uint64_t address, struct allocation *allocation)
{
    struct nearest_search search = {.address = address, .distance = 1 << 20};
    pthread_rwlock_rdlock(&lock);
    twalk_r(buffers, keep_if_nearer, &search);
    if (search.best)
        *allocation = describe(search.best, gpu);
    pthread_rwlock_unlock(&lock);
    return search.best;
}
