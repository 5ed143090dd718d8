#include "launch.h"

enum {
    ENTRY_OFFSET_BYTE = 16,
    RSRC1_BYTE = 48,
    RSRC2_BYTE = 52,
    PROPERTIES_BYTE = 56,
    PRELOAD_BYTE = 58,
    PROPERTY_WAVE32 = 1 << 10,
};

hsa_kernel_dispatch_packet_t prepare_launch(const struct snippet *code, const struct launch *launch)
{
    uint8_t *descriptor = rig_host_pointer(KERNEL_DESCRIPTOR_ADDRESS);
    int64_t entry_offset = RIG_CODE_ADDRESS - KERNEL_DESCRIPTOR_ADDRESS;
    uint16_t properties = launch->properties | (rig.lanes == 32 ? PROPERTY_WAVE32 : 0);
    memcpy(descriptor + ENTRY_OFFSET_BYTE, &entry_offset, sizeof entry_offset);
    memcpy(descriptor + RSRC1_BYTE, &launch->rsrc1, sizeof launch->rsrc1);
    memcpy(descriptor + RSRC2_BYTE, &launch->rsrc2, sizeof launch->rsrc2);
    memcpy(descriptor + PROPERTIES_BYTE, &properties, sizeof properties);
    memcpy(descriptor + PRELOAD_BYTE, &launch->preload, sizeof launch->preload);
    rig_load(code->words, code->word_count);
    return (hsa_kernel_dispatch_packet_t){
        .header = HSA_PACKET_TYPE_KERNEL_DISPATCH,
        .setup = 3,
        .workgroup_size_x = (uint16_t)launch->group[0],
        .workgroup_size_y = (uint16_t)launch->group[1],
        .workgroup_size_z = (uint16_t)launch->group[2],
        .grid_size_x = launch->grid[0],
        .grid_size_y = launch->grid[1],
        .grid_size_z = launch->grid[2],
        .private_segment_size = launch->private_bytes,
        .group_segment_size = launch->shared_bytes,
        .kernel_object = KERNEL_DESCRIPTOR_ADDRESS,
        .kernarg_address = (void *)ARGUMENTS_ADDRESS,
    };
}

bool expect_launch(const struct snippet *code, const struct launch *launch)
{
    if (code->error)
        return expect(false, "%s: %s", code->text, code->error);
    hsa_kernel_dispatch_packet_t packet = prepare_launch(code, launch);
    rig_queue_submit(&packet, sizeof packet);
    return expect(rig_queue_finishes(), "this never ends: %s", code->text);
}
