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
        .launched_at = kernel->launched_at,
        .static_shared_bytes = kernel->static_shared_bytes,
    };
}

struct site site_of(const struct wave *wave, uint64_t pc, int lane)
{
    unsigned known_lane = lane == NO_LANE ? first_active_lane(wave) : (unsigned)lane;
    struct site site = site_of_thread(wave->group, wave->index * wave->lanes + known_lane, pc);
    site.has_stack = true;
    site.stack_pointer = private_offset(wave, wave->s[STACK_POINTER]);
    site.frame_pointers[0] = private_offset(wave, wave->s[FRAME_POINTER]);
    site.callers = wave->call_depth <= CALLS_FOLLOWED ? MIN(wave->call_depth, CALLERS_KEPT) : 0;
    for (unsigned i = 0; i < site.callers; i++) {
        const struct call *call = &wave->calls[wave->call_depth - 1 - i];
        site.calls[i] = call->return_address - 1;
        site.frame_pointers[i + 1] = private_offset(wave, call->frame_pointer);
    }
    return site;
}

void add_site_frames(struct frames *frames, const struct site *site)
{
    for (unsigned level = 0; level <= site->callers; level++)
        add_device_frames(frames, site_pc(site, level));
}

void print_block(FILE *out, const struct site *site)
{
    char *name = function_name(site->kernel_entry);
    fputs("    in kernel ", out);
    print_name(out, name ? name : "without a name");
    fprintf(out, " on %s, block (%u,%u,%u)", site->gpu->target.name, site->block[0], site->block[1],
            site->block[2]);
    free(name);
}

void print_code(FILE *out, const struct site *site)
{
    struct disassembly disassembly;
    struct frames frames = {0};
    add_site_frames(&frames, site);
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
