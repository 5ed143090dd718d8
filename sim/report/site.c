#include "report/site.h"

#include <stdlib.h>

#include "report/symbols.h"
#include "wave/disassemble.h"

struct site site_of_thread(const struct group *group, unsigned thread, uint64_t pc)
{
    const struct kernel *kernel = group->kernel;
    const uint32_t *size = group->size;
    return (struct site){
        .gpu = kernel->gpu,
        .kernel_entry = kernel->entry,
        .pc = pc,
        .code_serial = kernel->code_serial,
        .block = {group->id[0], group->id[1], group->id[2]},
        .thread = {thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]},
        .wave = thread / kernel->lanes,
        .lanes = kernel->lanes,
    };
}

struct site site_of(const struct wave *wave, uint64_t pc, int lane)
{
    unsigned known_lane = lane == NO_LANE ? first_active_lane(wave) : (unsigned)lane;
    return site_of_thread(wave->group, wave->index * wave->lanes + known_lane, pc);
}

void print_block(FILE *out, const struct site *site)
{
    char *name = function_name(site->kernel_entry);
    fprintf(out, "    in kernel %s on %s, block (%u,%u,%u)", name ? name : "without a name",
            site->gpu->target.name, site->block[0], site->block[1], site->block[2]);
    free(name);
}

void print_code(FILE *out, const struct site *site)
{
    struct disassembly disassembly;
    struct frames frames = {0};
    add_device_frames(&frames, site->pc);
    print_device_frames(out, &frames);
    frames_free(&frames);
    if (disassemble_at(site->gpu, site->lanes, site->pc, &disassembly))
        fprintf(out, "    instruction: %s\n", disassembly.text);
    else
        fprintf(out, "    at address %#jx\n", (uintmax_t)site->pc);
}

void print_site(FILE *out, const struct site *site)
{
    print_block(out, site);
    fprintf(out, ", thread (%u,%u,%u), wave %u\n", site->thread[0], site->thread[1],
            site->thread[2], site->wave);
    print_code(out, site);
}
