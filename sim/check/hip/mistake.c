#include "check/hip/mistake.h"

#include "report/finding.h"

/* Other errors speak of the runtime's state, as when it has shut down, and not of the arguments. */
static bool blames_arguments(const char *error_name)
{
    return names_include("hipErrorInvalidValue hipErrorInvalidDevicePointer hipErrorInvalidSymbol "
                         "hipErrorInvalidMemcpyDirection hipErrorInvalidPitchValue",
                         error_name);
}

static enum mistake_kind judge_range(struct mistake *mistake, struct hip_range range)
{
    const struct ledger_entry *allocation = &mistake->allocation;
    mistake->range = range;
    if (!range.bytes || !ledger_find(&mistake->call, range.address, &mistake->allocation))
        return NO_MISTAKE;
    /* If HIP takes the address, the program has got it again from elsewhere. */
    if (allocation->freed)
        return mistake->call.error ? COPY_AFTER_FREE : NO_MISTAKE;
    uint64_t room = allocation->range.bytes - (range.address - allocation->range.address);
    return range.bytes > room ? OVERRUN : NO_MISTAKE;
}

static enum mistake_kind judge_copy(struct mistake *mistake)
{
    enum mistake_kind kind = judge_range(mistake, mistake->call.range);
    mistake->is_source = kind == NO_MISTAKE;
    if (mistake->is_source)
        kind = judge_range(mistake, mistake->call.source);
    return kind == NO_MISTAKE && mistake->call.error ? REFUSED_COPY : kind;
}

static enum mistake_kind judge_free(struct mistake *mistake)
{
    const struct hip_call *call = &mistake->call;
    const struct ledger_entry *allocation = &mistake->allocation;
    mistake->range = call->range;
    bool is_known = ledger_find(call, call->range.address, &mistake->allocation);
    if (is_known && !allocation->freed)
        return call->range.address != allocation->range.address ? INNER_FREE : NO_MISTAKE;
    if (!call->error || !call->range.address)
        return NO_MISTAKE;
    return is_known ? DOUBLE_FREE : FOREIGN_FREE;
}

bool mistake_find(const struct hip_call *call, struct mistake *mistake)
{
    *mistake = (struct mistake){.call = *call};
    mistake->error_name = call->error ? call->name_of_error(call->error) : NULL;
    if (call->action == HIP_LAUNCH)
        mistake->kind = call->error ? REFUSED_LAUNCH : NO_MISTAKE;
    else if (call->error && !blames_arguments(mistake->error_name))
        mistake->kind = NO_MISTAKE;
    else if (call->action == HIP_COPY)
        mistake->kind = judge_copy(mistake);
    else if (call->action == HIP_FREE)
        mistake->kind = judge_free(mistake);

    if (mistake->kind != NO_MISTAKE)
        mistake->site = host_site_here();
    return mistake->kind != NO_MISTAKE;
}

static void report_refusal(const struct mistake *mistake)
{
    const struct hip_call *call = &mistake->call;
    struct finding finding = {.check = CHECK_API, .host_site = mistake->site};
    if (mistake->kind == REFUSED_LAUNCH) {
        finding.host_role = "launched";
        finding.cure = "call hipGetLastError right after each launch; a block needs from 1 to 1024 "
                       "threads, and no more than the kernel's __launch_bounds__";
        report_finding(&finding,
                       "refused launch: the kernel never ran, and nothing collected the %s\n"
                       "    grid (%u,%u,%u), block (%u,%u,%u), %ju bytes of dynamic shared memory",
                       mistake->error_name, call->grid.x, call->grid.y, call->grid.z, call->block.x,
                       call->block.y, call->block.z, (uintmax_t)call->shared_bytes);
    } else if (mistake->kind == REFUSED_COPY) {
        finding.cure = "check the pointers, the size and the direction, and the call's result";
        report_finding(&finding, "refused copy: %s of %ju bytes did nothing, and returned %s",
                       call->name, (uintmax_t)MAX(call->range.bytes, call->source.bytes),
                       mistake->error_name);
    } else {
        finding.cure = "free only what HIP has allocated; memory from malloc or new is not HIP's";
        report_finding(&finding, "bad free: %s of 0x%jx, which is in no allocation of HIP's",
                       call->name, (uintmax_t)call->range.address);
    }
}

static void report_misuse(const struct mistake *mistake)
{
    const struct ledger_entry *allocation = &mistake->allocation;
    const char *name = mistake->call.name, *verb = mistake->is_source ? "reads" : "writes";
    uintmax_t size = allocation->range.bytes, bytes = mistake->range.bytes;
    uintmax_t offset = mistake->range.address - allocation->range.address;
    struct finding finding = {
        .check = CHECK_API,
        .host_site = mistake->site,
        .other_host_site = allocation->freed ? allocation->freed : allocation->allocated,
        .other_role = allocation->freed ? "freed" : "allocated",
    };
    if (mistake->kind == OVERRUN) {
        finding.cure = "give both calls the same size, in bytes";
        report_finding(&finding,
                       "copy out of bounds: %s %s %ju bytes at offset %ju of %ju bytes from %s",
                       name, verb, bytes, offset, size, allocation->function);
    } else if (mistake->kind == COPY_AFTER_FREE) {
        finding.cure = "free the memory after its last use";
        report_finding(&finding, "use after free: %s %s %ju bytes of a freed allocation from %s",
                       name, verb, bytes, allocation->function);
    } else if (mistake->kind == DOUBLE_FREE) {
        finding.cure = "free it once, and set the pointer to null";
        report_finding(&finding, "double free: %s of %ju bytes from %s", name, size,
                       allocation->function);
    } else {
        finding.cure = "keep the pointer that the allocation returned, and free that";
        report_finding(&finding, "bad free: %s at offset %ju of %ju bytes from %s", name, offset,
                       size, allocation->function);
    }
}

void mistake_report(const struct mistake *mistake)
{
    enum mistake_kind kind = mistake->kind;
    if (kind == REFUSED_LAUNCH || kind == REFUSED_COPY || kind == FOREIGN_FREE)
        report_refusal(mistake);
    else
        report_misuse(mistake);
}
