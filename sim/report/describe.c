#include "report/describe.h"

#include <stdlib.h>

#include "report/element.h"
#include "report/symbols.h"

struct side {
    const struct site *site;
    const struct host_site *host_site;
    const char *host_role;
};

static struct side side_of(const struct site *site, const struct host_site *host_site,
                           const char *role)
{
    return (struct side){site, site && !host_site ? site->launched_at : host_site,
                         role   ? role
                         : site ? "launched"
                                : "called"};
}

static struct side this_side(const struct finding *finding)
{
    return side_of(finding->site, finding->host_site, finding->host_role);
}

static struct side other_side(const struct finding *finding)
{
    return side_of(finding->other_site, finding->other_host_site, NULL);
}

static struct allocation allocation_of(const struct finding *finding)
{
    struct allocation allocation = {0};
    if (finding->has_address && finding->space == GLOBAL)
        memory_allocation_at(finding->address, &allocation);
    return allocation;
}

static void print_side(FILE *out, struct side side)
{
    if (side.site)
        print_site(out, side.site);
    print_host_site(out, side.host_role, side.host_site);
}

static void print_allocation(FILE *out, const struct finding *finding)
{
    struct allocation allocation = allocation_of(finding);
    if (!allocation.allocated_at || allocation.allocated_at == finding->host_site)
        return;
    fprintf(out, "  the %s allocation of %ju bytes\n", allocation.kind, (uintmax_t)allocation.size);
    print_host_site(out, "allocated", allocation.allocated_at);
    print_host_site(out, "freed", allocation.freed_at);
}

void print_circumstances(FILE *out, const struct finding *finding)
{
    if (finding->has_address)
        print_variable_at(out, finding->space, finding->address,
                          finding->is_address_of_other ? finding->other_site : finding->site);
    print_side(out, this_side(finding));
    if (finding->other_site || finding->other_host_site)
        fprintf(out, "  %s\n", finding->other_role);
    print_side(out, other_side(finding));
    print_allocation(out, finding);
    if (finding->cure)
        fprintf(out, "  likely cure: %s\n", finding->cure);
}

static void print_place(FILE *out, const char *role, struct frames *frames)
{
    const struct frame *frame = frames_foremost(frames);
    if (frame)
        fprintf(out, "%c%s%c%s%c%s%c%d", 0, role, 0, frame->function, 0,
                frame->path ? frame->path : "", 0, frame->line);
    frames_free(frames);
}

static void print_host_place(FILE *out, const char *role, const struct host_site *site)
{
    struct frames frames = {0};
    add_host_frames(&frames, site);
    print_place(out, role, &frames);
}

static void print_places(FILE *out, const char *role, struct side side)
{
    struct frames frames = {0};
    if (side.site)
        add_site_frames(&frames, side.site);
    print_place(out, role, &frames);
    print_host_place(out, side.site || !*role ? side.host_role : role, side.host_site);
}

void print_fields(FILE *out, const char *rule, const struct finding *finding)
{
    struct allocation allocation = allocation_of(finding);
    fprintf(out, "%c%s", 0, rule);
    print_places(out, "", this_side(finding));
    print_places(out, finding->other_role ? finding->other_role : "", other_side(finding));
    print_host_place(out, "allocated", allocation.allocated_at);
    print_host_place(out, "freed", allocation.freed_at);
}

/* A kernel's bug is the same wherever it was launched. */
static void print_identity_of(FILE *out, struct side side)
{
    struct frames frames = {0};
    if (side.site) {
        char *kernel = function_name(side.site->kernel_entry);
        fprintf(out, "\n%s", kernel ? kernel : "");
        free(kernel);
        add_site_frames(&frames, side.site);
        if (frames.count == 0)
            fprintf(out, " %jx", (uintmax_t)side.site->pc);
    } else {
        add_host_frames(&frames, side.host_site);
    }
    for (unsigned i = 0; i < frames.count; i++) {
        const struct frame *frame = &frames.each[i];
        if (frame->file)
            fprintf(out, "\n%s %s:%d:%d", frame->function, frame->path, frame->line, frame->column);
        else
            fprintf(out, "\n%s+%jx", frame->function, (uintmax_t)frame->offset);
    }
    frames_free(&frames);
}

void print_identity(FILE *out, const struct finding *finding)
{
    print_identity_of(out, this_side(finding));
    print_identity_of(out, other_side(finding));
}
