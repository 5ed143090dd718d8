/* Node 0 is the CPU, and each GPU follows as a discrete card whose memory the host can reach. */
#include "driver/topology.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/fatal.h"
#include "common/util.h"
#include "driver/entry.h"
#include "machine/machine.h"

/* From the kernel's kfd_sysfs.h and kfd_crat.h. */
enum {
    CAPABILITY_WATCH_POINTS = 0x280,
    CAPABILITY_DOORBELL_32_BIT = 0x1000,
    CAPABILITY_DOORBELL_64_BIT = 0x2000,
    CAPABILITY_SRAM_ECC = 0x4000000,
    HEAP_SYSTEM = 0,
    HEAP_PUBLIC_FRAME_BUFFER = 1,
    CACHE_GPU_DATA = 9,
    LINK_PCI_EXPRESS = 2,
};

static struct entry {
    char path[56];
    char *text; /* NULL for a directory */
    size_t size;
} entries[16 + 20 * MAX_GPUS];
static size_t entry_count;

static struct entry *find_entry(const char *path)
{
    for (size_t i = 0; i < entry_count; i++)
        if (strcmp(entries[i].path, path) == 0)
            return &entries[i];
    return NULL;
}

static struct entry *add_entry(const char *path)
{
    struct entry *entry = find_entry(path);
    if (entry)
        return entry;
    entry = &entries[entry_count++];
    snprintf(entry->path, sizeof entry->path, "%s", path);

    const char *slash = strrchr(path, '/');
    if (slash) {
        char parent[sizeof entry->path];
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        add_entry(parent);
    }
    return entry;
}

PRINTF_LIKE(1) static FILE *create(const char *format, ...)
{
    char path[sizeof entries->path];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    struct entry *entry = add_entry(path);
    return must(open_memstream(&entry->text, &entry->size));
}

static void put(FILE *file, const char *name, uint64_t value)
{
    fprintf(file, "%s %ju\n", name, (uintmax_t)value);
}

static void add_number(FILE *file, unsigned value)
{
    fprintf(file, "%u\n", value);
    fclose(file);
}

static void add_bank(unsigned node, unsigned heap, uint64_t bytes)
{
    FILE *file = create("/nodes/%u/mem_banks/0/properties", node);
    put(file, "heap_type", heap);
    put(file, "size_in_bytes", bytes);
    put(file, "flags", 0);
    put(file, "width", 256);
    put(file, "mem_clk_max", 1000);
    fclose(file);
}

static void add_link(unsigned from, unsigned index, unsigned to)
{
    FILE *file = create("/nodes/%u/io_links/%u/properties", from, index);
    put(file, "type", LINK_PCI_EXPRESS);
    put(file, "node_from", from);
    put(file, "node_to", to);
    put(file, "weight", 20);
    put(file, "flags", 1);
    fclose(file);
}

static uint32_t first_simd_id(const struct gpu *gpu)
{
    return 0x80000000 + 0x1000 * gpu->index;
}

static void add_cache(const struct gpu *gpu, unsigned level, unsigned kibibytes)
{
    FILE *file = create("/nodes/%u/caches/%u/properties", gpu->index + 1, level - 1);
    put(file, "processor_id_low", first_simd_id(gpu));
    put(file, "level", level);
    put(file, "size", kibibytes);
    put(file, "cache_line_size", gpu->target.generation->cache_line_bytes);
    put(file, "type", CACHE_GPU_DATA);
    fclose(file);
}

static void add_cpu(void)
{
    add_number(create("/nodes/0/gpu_id"), 0);
    FILE *file = create("/nodes/0/properties");
    put(file, "cpu_cores_count", (uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
    put(file, "simd_count", 0);
    put(file, "mem_banks_count", 1);
    put(file, "caches_count", 0);
    put(file, "io_links_count", machine.gpu_count);
    put(file, "cpu_core_id_base", 0);
    put(file, "gfx_target_version", 0);
    put(file, "vendor_id", 0);
    put(file, "device_id", 0);
    put(file, "drm_render_minor", 0);
    fclose(file);
    add_bank(0, HEAP_SYSTEM, (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize());
}

static void put_compute_units(FILE *file, const struct target *target)
{
    unsigned simds_per_unit = target->generation->simds_per_unit;
    put(file, "simd_count", COMPUTE_UNITS * simds_per_unit);
    put(file, "simd_per_cu", simds_per_unit);
    put(file, "array_count", 1);
    put(file, "simd_arrays_per_engine", 1);
    put(file, "cu_per_simd_array", COMPUTE_UNITS);
    put(file, "wave_front_size", target_has(target, WAVE32) ? 32 : 64);
    put(file, "max_waves_per_simd", target->generation->waves_per_simd);
    put(file, "max_slots_scratch_cu", 32);
    put(file, "lds_size_in_kb", MAX_SHARED_BYTES / 1024);
    put(file, "max_engine_clk_fcompute", 1000);
}

static void add_gpu_properties(const struct gpu *gpu)
{
    const struct target *target = &gpu->target;
    FILE *file = create("/nodes/%u/properties", gpu->index + 1);
    put(file, "cpu_cores_count", 0);
    put_compute_units(file, target);
    put(file, "mem_banks_count", 1);
    put(file, "caches_count", 2);
    put(file, "io_links_count", 1);
    put(file, "simd_id_base", first_simd_id(gpu));
    put(file, "gfx_target_version", target->major * 10000 + target->minor * 100 + target->stepping);
    put(file, "vendor_id", 0x1002);
    put(file, "device_id", 0); /* a known PCI id would override the target */
    put(file, "location_id", (gpu->index + 1) << 8);
    put(file, "unique_id", gpu->id);
    put(file, "drm_render_minor", FIRST_RENDER_MINOR + gpu->index);
    put(file, "num_sdma_engines", 2);
    put(file, "num_sdma_queues_per_engine", 8);
    put(file, "num_cp_queues", 24);
    put(file, "num_gws", GRID_BARRIERS);
    put(file, "num_xcc", 1);
    put(file, "fw_version", 1000);
    put(file, "sdma_fw_version", 1000);
    put(file, "capability",
        CAPABILITY_WATCH_POINTS | (target->sramecc ? CAPABILITY_SRAM_ECC : 0) |
            (target_has(target, WIDE_DOORBELLS) ? CAPABILITY_DOORBELL_64_BIT
                                                : CAPABILITY_DOORBELL_32_BIT));
    fclose(file);
}

static void add_gpu(const struct gpu *gpu)
{
    unsigned node = gpu->index + 1;
    add_number(create("/nodes/%u/gpu_id", node), gpu->id);
    FILE *name = create("/nodes/%u/name", node);
    fprintf(name, "%s (simulated)\n", gpu->target.name);
    fclose(name);
    add_gpu_properties(gpu);
    add_bank(node, HEAP_PUBLIC_FRAME_BUFFER, machine.memory_per_gpu);
    add_cache(gpu, 1, 16);
    add_cache(gpu, 2, 4096);
    add_link(node, 0, 0);
    /* The link from the CPU is what means a large BAR, which peer access needs. */
    add_link(0, gpu->index, node);
}

static void build(void)
{
    add_number(create("/generation_id"), 1);
    FILE *file = create("/system_properties");
    put(file, "platform_oem", 0);
    put(file, "platform_id", 0);
    put(file, "platform_rev", 0);
    fclose(file);

    file = create("initstate"); /* of the amdgpu module */
    fputs("live\n", file);
    fclose(file);

    add_cpu();
    for (unsigned i = 0; i < machine.gpu_count; i++)
        add_gpu(&machine.gpus[i]);
}

static const struct entry *look_up(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build);

    char tidy[sizeof entries->path + 1];
    size_t length = 0;
    for (; *path && length + 1 < sizeof tidy; path++)
        if (*path != '/' || (path[1] != '/' && path[1] != '\0'))
            tidy[length++] = *path;
    tidy[length] = '\0';
    return find_entry(tidy);
}

int topology_read(const char *path)
{
    const struct entry *entry = look_up(path);
    if (!entry || !entry->text) {
        errno = entry ? EISDIR : ENOENT;
        return -1;
    }
    /* Not a file in memory, which the program's limit on file sizes would apply to. */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    bool is_written = write(ends[1], entry->text, entry->size) >= 0;
    close(ends[1]);
    if (!is_written)
        close(ends[0]);
    return is_written ? ends[0] : -1;
}

const char *topology_entry(const char *path, unsigned index)
{
    const struct entry *directory = look_up(path);
    if (!directory || directory->text)
        return NULL;
    for (size_t i = 0; i < entry_count; i++) {
        const char *rest = after_prefix(entries[i].path, directory->path);
        if (rest && *rest == '/' && !strchr(rest + 1, '/') && index-- == 0)
            return rest + 1;
    }
    return "";
}
