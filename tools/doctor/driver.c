/* Diagnoses AMD's kernel driver and access to it. */
#include <errno.h>
#include <string.h>

#include "diagnosis.h"

#define PASS_DEVICES "start the container with --device=/dev/kfd --device=/dev/dri"
#define READ_KERNEL_LOG "sudo dmesg | grep -iE 'kfd|amdgpu'"

static void diagnose_permission(struct findings *findings, const struct device_node *node,
                                const char *user)
{
    const char *denied = format("%s: permission denied", node->path);
    if (!node->group)
        add_finding(findings, PROBLEM, "group-not-mapped",
                    format("%s, because this rootless container does not map its group", denied),
                    "start the container with: podman run --group-add keep-groups ...");
    else if (!node->group_may_use)
        add_finding(findings, PROBLEM, "node-mode",
                    format("%s, because no group of users may read and write it", denied),
                    format("sudo chgrp render %s && sudo chmod g+rw %s (a udev rule makes that "
                           "last)",
                           node->path, node->path));
    else if (node->user_is_listed)
        add_finding(findings, PROBLEM, "stale-login",
                    format("%s, because %s joined the group %s after logging in", denied, user,
                           node->group),
                    format("log in again, or run: newgrp %s", node->group));
    else
        add_finding(findings, PROBLEM, "not-in-group",
                    format("%s, because %s is not in its group, %s", denied, user, node->group),
                    format("sudo usermod -aG %s %s, then log in again", node->group, user));
}

static void diagnose_node(struct findings *findings, const struct device_node *node,
                          const char *user)
{
    if (node->error == EACCES)
        diagnose_permission(findings, node, user);
    else if (node->error == ENOENT || node->error == EPERM)
        add_finding(findings, PROBLEM, "device-not-passed",
                    format("the driver is loaded, but %s is %s, as in a container that was not "
                           "given the device",
                           node->path, node->error == ENOENT ? "missing" : "blocked"),
                    PASS_DEVICES);
    else
        add_finding(findings, PROBLEM, "node-error",
                    format("%s cannot be opened: %s", node->path, strerror(node->error)),
                    "see what the driver says: " READ_KERNEL_LOG);
}

static void diagnose_kfd(struct findings *findings, const struct machine *machine)
{
    if (machine->kfd.error == ENOMEM)
        add_finding(findings, PROBLEM, "gpu-too-old",
                    "/dev/kfd opens with \"no memory\", which means that the driver does not "
                    "support this GPU for computing",
                    "use a newer GPU; the driver's reason is in: " READ_KERNEL_LOG);
    else if (machine->kfd.error != ENOENT || machine->driver_loaded)
        diagnose_node(findings, &machine->kfd, machine->user);
    else if (machine->has_amd_card)
        add_finding(findings, PROBLEM, "driver-not-loaded",
                    "/dev/kfd is missing, because the amdgpu driver is not loaded",
                    "sudo apt install firmware-amd-graphics && sudo modprobe amdgpu");
    else
        add_finding(findings, PROBLEM, "no-gpu",
                    "/dev/kfd is missing, and this machine shows no AMD GPU",
                    "if it has one, run sudo modprobe amdgpu, or " PASS_DEVICES
                    "; without one, run hip-samples run --sim");
}

static void diagnose_gpus(struct findings *findings, const struct machine *machine)
{
    bool any_opens = false;
    for (int i = 0; i < machine->gpu_count; i++)
        any_opens |= machine->gpus[i].render_node.error == 0;

    for (int i = 0; i < machine->gpu_count; i++) {
        const struct driver_gpu *gpu = &machine->gpus[i];
        /* A container is often given only some of the GPUs, on purpose. */
        if (gpu->render_node.error != 0 && (!any_opens || gpu->render_node.error == EACCES))
            diagnose_node(findings, &gpu->render_node, machine->user);
        if (gpu->render_node.error == 0 && gpu->lacks_pcie_atomics)
            add_finding(findings, WARNING, "no-pcie-atomics",
                        format("the GPU at %s has no PCIe atomics: device printf can hang, and "
                               "atomics on host memory go wrong in silence",
                               gpu->render_node.path),
                        "move the card to a slot wired to the CPU; after that, sudo lspci -vv | "
                        "grep AtomicOps shows ReqEn+");
    }
}

void diagnose_driver(struct findings *findings, const struct machine *machine)
{
    if (machine->kfd.error != 0)
        diagnose_kfd(findings, machine);
    else if (machine->gpu_count == 0)
        add_finding(findings, PROBLEM, "driver-has-no-gpu",
                    "the driver is loaded but took no GPU: its firmware may be missing, or it may "
                    "need PCIe atomics that the slot lacks",
                    "sudo apt install firmware-amd-graphics and reboot; the driver's reason is "
                    "in: " READ_KERNEL_LOG);
    else
        diagnose_gpus(findings, machine);
}
