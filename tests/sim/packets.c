/* Usage: packets CASE|list
 * Puts one packet into a queue of the HSA runtime, damaged as CASE says, and waits for it. Or
 * lists each GPU's instruction set. */
#include <error.h>
#include <hsa/hsa.h>
#include <stdio.h>
#include <string.h>

#define CHECK(call)                                                                                \
    if ((call) & ~HSA_STATUS_INFO_BREAK)                                                           \
    error(3, 0, "%s failed", #call)

/* A kernel descriptor, and code for gfx9. */
struct kernel {
    uint64_t sizes[2];
    int64_t entry_offset;
    uint32_t settings[10];
    uint32_t code[4];
};

enum {
    NOWHERE = 0x1000,
    RSRC1 = 6,
    HALVES_SATURATE = 1 << 26,
};

static hsa_status_t find_gpu(hsa_agent_t agent, void *found)
{
    hsa_device_type_t type;
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    *(hsa_agent_t *)found = agent;
    return type == HSA_DEVICE_TYPE_GPU ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static hsa_status_t print_isa(hsa_agent_t agent, void *unused)
{
    hsa_isa_t isa;
    char name[128] = "";
    if (find_gpu(agent, unused) == HSA_STATUS_INFO_BREAK) {
        CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_ISA, &isa));
        CHECK(hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name));
        puts(name);
    }
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t find_host_memory(hsa_region_t region, void *found)
{
    uint32_t flags = 0;
    hsa_region_get_info(region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags);
    *(hsa_region_t *)found = region;
    return flags & HSA_REGION_GLOBAL_FLAG_KERNARG ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void damage(const char *name, hsa_kernel_dispatch_packet_t *packet, struct kernel *kernel)
{
    if (strcmp(name, "type") == 0)
        packet->header = 77;
    else if (strcmp(name, "vendor") == 0)
        packet->header = HSA_PACKET_TYPE_VENDOR_SPECIFIC, packet->setup = 99;
    else if (strcmp(name, "barrier") == 0)
        packet->header = HSA_PACKET_TYPE_BARRIER_AND;
    else if (strcmp(name, "signal") == 0)
        packet->completion_signal.handle = NOWHERE;
    else if (strcmp(name, "empty-block") == 0)
        packet->workgroup_size_y = 0;
    else if (strcmp(name, "huge-block") == 0)
        packet->workgroup_size_y = packet->workgroup_size_z = UINT16_MAX;
    else if (strcmp(name, "huge-grid") == 0)
        packet->grid_size_x = packet->grid_size_y = packet->grid_size_z = UINT32_MAX;
    else if (strcmp(name, "shared") == 0)
        packet->group_segment_size = UINT32_MAX;
    else if (strcmp(name, "private") == 0)
        packet->private_segment_size = UINT32_MAX;
    else if (strcmp(name, "descriptor") == 0)
        packet->kernel_object = NOWHERE;
    else if (strcmp(name, "settings") == 0)
        memset(kernel->settings, 0xff, sizeof kernel->settings),
            kernel->settings[RSRC1] ^= HALVES_SATURATE;
    else if (strcmp(name, "halves") == 0)
        kernel->settings[RSRC1] = HALVES_SATURATE;
    else if (strcmp(name, "entry") == 0)
        kernel->entry_offset = INT64_MIN;
    else if (strcmp(name, "code") == 0)
        kernel->code[0] = UINT32_MAX;
    else if (strcmp(name, "jump") == 0)
        kernel->code[0] = 0xbe801d00; /* s_setpc_b64 s[0:1], which hold 0 */
    else if (strcmp(name, "none") != 0)
        error(2, 0, "no such case: %s", name);
}

int main(int argc, char **argv)
{
    hsa_agent_t gpu;
    hsa_region_t memory;
    hsa_queue_t *queue;
    hsa_signal_t done;
    struct kernel *kernel;
    CHECK(hsa_init());
    if (argc == 2 && strcmp(argv[1], "list") == 0)
        return (int)hsa_iterate_agents(print_isa, &gpu);
    CHECK(hsa_iterate_agents(find_gpu, &gpu));
    CHECK(hsa_agent_iterate_regions(gpu, find_host_memory, &memory));
    CHECK(hsa_memory_allocate(memory, sizeof *kernel, (void **)&kernel));
    CHECK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, 0, 0, &queue));
    CHECK(hsa_signal_create(1, 0, NULL, &done));

    *kernel = (struct kernel){.entry_offset = offsetof(struct kernel, code),
                              .code = {0xbf810000 /* s_endpgm */}};
    hsa_kernel_dispatch_packet_t packet = {
        .header = HSA_PACKET_TYPE_KERNEL_DISPATCH,
        .setup = 3,
        .workgroup_size_x = 4,
        .workgroup_size_y = 4,
        .workgroup_size_z = 4,
        .grid_size_x = 9,
        .grid_size_y = 9,
        .grid_size_z = 9,
        .kernel_object = (uintptr_t)kernel,
        .completion_signal = done,
    };
    damage(argc == 2 ? argv[1] : "", &packet, kernel);
    memcpy(queue->base_address, &packet, sizeof packet);
    hsa_queue_store_write_index_screlease(queue, 1);
    hsa_signal_store_screlease(queue->doorbell_signal, 0);

    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX,
                                     HSA_WAIT_STATE_BLOCKED) != 0)
        continue;
    CHECK(hsa_queue_destroy(queue));
    CHECK(hsa_shut_down());
    puts("done");
    return 0;
}
