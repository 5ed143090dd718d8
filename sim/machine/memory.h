/* The GPUs' address space. Every access by a kernel or a queue is translated here, so none can
 * reach host memory that the runtime did not map. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include <linux/kfd_ioctl.h>
#include <stdatomic.h>
#include <stddef.h>

#include "machine/machine.h"

/* KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE, which overflows an int as the kernel defines it. */
#define MEMORY_WRITABLE (1U << 31)

/* A range of GPU addresses, and where it lies in this process. */
struct mapping {
    uint64_t start, size;
    uint8_t *host;
    bool writable;
};

/* What a report can say about the allocation nearest to an address. */
struct allocation {
    uint64_t start, size;
    const char *kind;
    const struct host_site *allocated_at, *freed_at; /* NULL if unknown */
    bool freed, mapped, writable;
    bool is_fine_grained;   /* coherent with the host while a kernel runs */
    bool is_registered;     /* the program's own pages, of which there is no second view */
    const struct gpu *home; /* NULL in host memory */
};

/* Grows whenever a mapping may have become stale. */
extern atomic_uint memory_generation;

/* The offsets that the program passes to mmap: a tag that no offset into a file has, and then a
 * buffer's address. The tag alone means the page of doorbells. */
#define DEVICE_OFFSET (UINT64_C(0x4853) << 48)

static inline bool is_device_offset(uint64_t offset)
{
    return offset >> 48 == DEVICE_OFFSET >> 48;
}

void *memory_map_for_program(void *where, size_t size, int protection, int flags, uint64_t offset);

int memory_allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *args);
int memory_free(uint64_t handle);
int memory_set_mapped(uint64_t handle, const uint32_t *gpu_ids, uint32_t count, bool mapped);
uint64_t memory_available(const struct gpu *gpu);
void *memory_of_handle(uint64_t handle, uint64_t size);

/* Finds the range around an address that allows the access. */
bool memory_find_mapping(const struct gpu *gpu, uint64_t address, bool write,
                         struct mapping *mapping);

static inline void *mapping_host_pointer(const struct mapping *mapping, uint64_t address,
                                         uint64_t size, bool write)
{
    uint64_t offset = address - mapping->start;
    bool inside = offset < mapping->size && size <= mapping->size - offset;
    return inside && (mapping->writable || !write) ? mapping->host + offset : NULL;
}

/* NULL unless the whole range lies in one buffer that allows the access. */
void *memory_host_pointer(const struct gpu *gpu, uint64_t address, uint64_t size, bool write);

/* For --check: narrows a buffer to the size that the program asked for. */
void memory_set_exact_size(uint64_t start, uint64_t size);
/* For --check: like mprotect, for all of the program's view of a buffer. Returns whether it did. */
bool memory_protect(uint64_t start, int protection);
/* For --check: overrides what the runtime said of the buffer around an address. */
void memory_set_fine_grained(uint64_t address, bool is_fine_grained);
/* For --check: closes a narrowed buffer to the GPUs. Returns its size, or 0 if there is no open
 * one. */
uint64_t memory_mark_freed(uint64_t start);

/* For reports: where the host allocated a buffer, or first freed it. */
void memory_note_host_site(uint64_t start, const struct host_site *site, bool frees);

/* For a report: the allocation whose pages hold an address, or the nearest within 1 MiB. */
bool memory_allocation_at(uint64_t address, struct allocation *allocation);
bool memory_nearest(const struct gpu *gpu, uint64_t address, struct allocation *allocation);

#endif
