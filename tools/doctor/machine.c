#include "machine.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "targets.h"

#define TOPOLOGY "sys/class/kfd/kfd/topology"

/* From the kernel's kfd_crat.h: a link without 32-bit or 64-bit atomics. */
#define LINK_LACKS_ATOMICS 0xc
/* What stat reports for a group that the user namespace does not map. */
#define OVERFLOW_GID 65534
#define PCI_VENDOR_AMD 0x1002
#define PCI_CLASS_DISPLAY 0x03
#define PCI_CLASS_ACCELERATOR 0x12

#define MISSING (-1)

/* The file's first line that starts with `prefix`, less that and the line end; else NULL. */
static char *read_line(const char *folder, const char *file, const char *prefix)
{
    char *path = format("%s/%s", folder, file), *found = NULL, line[256];
    FILE *stream = fopen(path, "re");
    free(path);
    if (!stream)
        return NULL;
    while (!found && fgets(line, sizeof(line), stream)) {
        line[strcspn(line, "\r\n")] = '\0';
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            found = format("%s", line + strlen(prefix));
    }
    fclose(stream);
    return found;
}

static long read_value(const char *folder, const char *file, const char *prefix)
{
    char *text = read_line(folder, file, prefix);
    long value = text ? strtol(text, NULL, 0) : MISSING;
    free(text);
    return value;
}

static bool lists_user(const struct group *group, const char *user)
{
    for (char **member = group->gr_mem; *member; member++)
        if (strcmp(*member, user) == 0)
            return true;
    return false;
}

static struct device_node try_node(const char *root, const char *path, const char *user)
{
    struct device_node node = {.path = path};
    char *full_path = format("%s%s", root, path);
    int descriptor = open(full_path, O_RDWR | O_CLOEXEC);
    if (descriptor >= 0)
        close(descriptor);
    else
        node.error = errno;

    struct stat status;
    if (node.error == EACCES && stat(full_path, &status) == 0 && status.st_gid != OVERFLOW_GID) {
        const struct group *group = getgrgid(status.st_gid);
        node.group = group ? format("%s", group->gr_name) : format("%u", status.st_gid);
        node.group_may_use = status.st_gid != 0 && (~status.st_mode & (S_IRGRP | S_IWGRP)) == 0;
        node.user_is_listed = group && lists_user(group, user);
    }
    free(full_path);
    return node;
}

static bool has_amd_card(const char *root)
{
    glob_t devices;
    bool found = false;
    if (glob(format("%s/sys/bus/pci/devices/*", root), 0, NULL, &devices) != 0)
        return false;
    for (size_t i = 0; i < devices.gl_pathc; i++) {
        long class = read_value(devices.gl_pathv[i], "class", "") >> 16;
        found |= read_value(devices.gl_pathv[i], "vendor", "") == PCI_VENDOR_AMD &&
                 (class == PCI_CLASS_DISPLAY || class == PCI_CLASS_ACCELERATOR);
    }
    globfree(&devices);
    return found;
}

/* A GPU's first link is the one to its CPU. */
static bool lacks_pcie_atomics(const char *node)
{
    long flags = read_value(node, "io_links/0/properties", "flags ");
    return flags != MISSING && (flags & LINK_LACKS_ATOMICS);
}

static void add_gpu(struct machine *machine, const char *root, const char *node)
{
    /* Written as two decimal digits each, such as 90010. Kernels before 5.15 lack it. */
    long version = read_value(node, "properties", "gfx_target_version ");
    long minor = read_value(node, "properties", "drm_render_minor ");
    const char *name = read_line(node, "name", "");
    machine->simulated |= name && is_simulated(name);
    machine->gpus[machine->gpu_count++] = (struct driver_gpu){
        .processor = version > 0
                         ? processor_of_numbers(version / 10000, version / 100 % 100, version % 100)
                         : NULL,
        .lacks_pcie_atomics = lacks_pcie_atomics(node),
        .render_node = try_node(root, format("/dev/dri/renderD%ld", minor), machine->user),
    };
}

/* A container may hide some nodes, so a gap is not the end. */
static void read_topology(struct machine *machine, const char *root)
{
    for (int i = 0; i < 2 * MAX_GPUS && machine->gpu_count < MAX_GPUS; i++) {
        char *node = format("%s/" TOPOLOGY "/nodes/%d", root, i);
        if (read_value(node, "properties", "simd_count ") > 0)
            add_gpu(machine, root, node);
        free(node);
    }
}

/* AMD's own driver has a version; the one that comes with Linux has the kernel's. */
static const char *driver_version(const char *root)
{
    struct utsname system;
    const char *version = read_line(root, "sys/module/amdgpu/version", "");
    if (version)
        return version;
    return uname(&system) == 0 ? format("of Linux %s", system.release) : "of Linux";
}

struct machine inspect_machine(const char *root)
{
    const struct passwd *account = getpwuid(geteuid());
    struct machine machine = {.user = account ? format("%s", account->pw_name) : "$USER"};
    machine.has_amd_card = has_amd_card(root);
    machine.driver_loaded = read_value(root, TOPOLOGY "/generation_id", "") != MISSING;
    machine.driver_version = driver_version(root);
    machine.kfd = try_node(root, "/dev/kfd", machine.user);
    read_topology(&machine, root);
    return machine;
}
