#include "check/undefined/accesses.h"

#include "check/undefined/global_memory.h"
#include "check/undefined/state.h"
#include "report/symbols.h"

enum {
    /* Padding is in every structure of an array, so what only one lane in this many stores is not
     * padding. */
    RARE = 16,
};

struct transfer {
    struct group_shadow *group;
    struct wave *wave;
    const struct access *access;
    /* The origin that was looked up last, since the lanes of an access mostly share one. */
    uint64_t origin_key;
    uint16_t origin_number;
};

static place place_of(const struct wave *wave, const uint32_t *words)
{
    return (place)words - (place)wave;
}

static unsigned words_of_access(const struct access *access)
{
    return howmany(access->bytes, 4);
}

static uint32_t bits_of_word(const struct access *access)
{
    return bit_field(UINT32_MAX, 0, 8 * MIN(access->bytes, 4));
}

/* The runtime's kernels copy for the program, and must act as a copy queue does. */
static bool runs_for_runtime(const struct transfer *transfer)
{
    struct group_shadow *group = transfer->group;
    const struct kernel *kernel = transfer->wave->group->kernel;
    if (group->known_entry != kernel->entry || group->known_serial != kernel->code_serial) {
        group->known_entry = kernel->entry;
        group->known_serial = kernel->code_serial;
        group->is_runtime_kernel = is_runtime_kernel(kernel->entry);
    }
    return group->is_runtime_kernel;
}

INLINE struct private_shadow *private_of(const struct transfer *transfer)
{
    struct group_shadow *group = transfer->group;
    const struct wave *wave = transfer->wave;
    if (!(group->waves_with_private & 1U << wave->index))
        private_reset(&group->private[wave->index], wave -> group -> kernel -> private_bytes);
    group->waves_with_private |= 1U << wave->index;
    return &group->private[wave->index];
}

INLINE uint64_t suspect_lanes(const struct transfer *transfer)
{
    const struct access *access = transfer->access;
    return access->space == GLOBAL   ? global_suspects(access)
           : access->space == SHARED ? shared_suspects(&transfer->group->shared, access)
                                     : private_suspects(private_of(transfer), access);
}

INLINE void define_memory(const struct transfer *transfer)
{
    const struct access *access = transfer->access;
    if (access->space == GLOBAL)
        global_define(access);
    else if (access->space == SHARED)
        shared_define(&transfer->group->shared, access);
    else
        private_define(private_of(transfer), access);
}

/* For a value that becomes undefined by this very access. */
static struct tag fresh_tag(struct transfer *transfer, uint64_t lane, uint64_t address)
{
    const struct access *access = transfer->access;
    uint64_t key = address | UINT32_MAX;
    if (transfer->origin_key != key) {
        struct origin origin = {.site.pc = access->pc,
                                .address = address,
                                .space = access->space,
                                .bytes = access->bytes,
                                .is_harmless =
                                    access->space == GLOBAL && runs_for_runtime(transfer)};
        transfer->origin_key = key;
        transfer->origin_number = origin_number(&transfer->group->origins, &origin);
    }
    return (struct tag){.address = (uint32_t)address,
                        .number = transfer->origin_number,
                        .thread = thread_of(transfer->wave, lane)};
}

/* For one that a kernel left in global memory. */
static struct tag inherited_tag(struct transfer *transfer, uint64_t address, bool is_computed)
{
    uint64_t key = address - address % GLOBAL_PAGE_BYTES;
    if (transfer->origin_key != key) {
        struct origin origin = global_origin(address);
        transfer->origin_key = key;
        transfer->origin_number =
            origin.store.pc ? origin_number(&transfer->group->origins, &origin) : 0;
    }
    return (struct tag){.number = transfer->origin_number, .is_computed = is_computed};
}

static struct taint global_taint(struct transfer *transfer, uint64_t address, unsigned bytes)
{
    struct taint taint = {0};
    for (unsigned i = 0; i < bytes; i++) {
        enum byte_state state = global_state(address + i);
        if (state == BYTE_MOVED && runs_for_runtime(transfer))
            state = global_holds_bad_result(address + i) ? BYTE_SPOILT : BYTE_UNWRITTEN;
        if (state != BYTE_DEFINED)
            taint.bits |= 0xffU << 8 * i;
        if (state >= BYTE_MOVED && !taint.tag.is_computed)
            taint.tag = inherited_tag(transfer, address + i, state == BYTE_SPOILT);
    }
    return taint;
}

static struct taint memory_taint(struct transfer *transfer, uint64_t lane, unsigned word)
{
    const struct access *access = transfer->access;
    uint64_t address = access_address(access, lane) + 4 * word;
    unsigned bytes = MIN(access->bytes, 4);
    struct taint taint = access->space == GLOBAL ? global_taint(transfer, address, bytes)
                         : access->space == SHARED
                             ? shared_taint(&transfer->group->shared, address, bytes)
                             : private_taint(private_of(transfer), lane, address, bytes);
    if (taint.bits && !taint.tag.number)
        taint.tag = fresh_tag(transfer, lane, address + (unsigned)__builtin_ctz(taint.bits) / 8);
    return taint;
}

static void load_taints(struct transfer *transfer, uint64_t lanes)
{
    const struct access *access = transfer->access;
    place result = place_of(transfer->wave, access->result);
    FOR_LANES_IN (lanes, lane) {
        for (unsigned word = 0; word < words_of_access(access); word++) {
            struct taint taint = memory_taint(transfer, lane, word);
            if (access->type->is_signed && taint.bits > bits_of_word(access) / 2)
                taint.bits |= ~bits_of_word(access);
            if (taint.bits)
                set_taint(followed_registers(transfer->group, transfer->wave), result, word, lane,
                          taint);
        }
    }
}

/* What a store or an atomic leaves in memory. */
struct sent {
    uint64_t lanes; /* that leave anything undefined; only their taints count */
    struct taint taints[MAX_LANES][4];
};

/* Global memory has a shadow of whole bytes. Bit-fields fill a byte from its low end, so one that
 * is just moved counts as its lowest bit does. */
static bool is_byte_undefined(struct taint taint, unsigned byte)
{
    return bit_field(taint.bits, 8 * byte, taint.tag.is_computed ? 8 : 1);
}

static struct origin stored_origin(const struct transfer *transfer, uint64_t lane, struct tag tag)
{
    struct origin origin = origin_of_tag(&transfer->group->origins, transfer->wave->group, tag);
    if (!origin.store.pc || !runs_for_runtime(transfer))
        origin.store = site_of(transfer->wave, transfer->access->pc, (int)lane);
    return origin;
}

/* Undefined bytes that lie side by side, on their way to the host's memory. */
struct stretch {
    uint64_t start, end, lane;
    struct tag tag;
    bool is_spoilt;
};

/* The rest of a structure may follow in other stores, so what could be a piece of padding passes.
 */
static void end_stretch(const struct transfer *transfer, const struct stretch *stretch)
{
    uint64_t start = stretch->start, end = stretch->end;
    bool is_piece = end - start < 4 || (start % 4 != 0 && end - start < 8);
    if (!stretch->is_spoilt && (is_piece || looks_like_padding(start, end)))
        return;
    struct origin origin = stored_origin(transfer, stretch->lane, stretch->tag);
    report_use(runs_for_runtime(transfer) ? USE_COPY_TO_HOST : USE_HOST_MEMORY, &origin.store,
               &origin);
}

static void store_globally(const struct transfer *transfer, const struct sent *sent)
{
    const struct access *access = transfer->access;
    bool is_rare = RARE * __builtin_popcountll(sent->lanes) <= __builtin_popcountll(access->lanes);
    bool is_for_host =
        !global_provide_shadow(access_address(access, (uint64_t)__builtin_ctzll(sent->lanes)));
    struct stretch stretch = {0};
    FOR_LANES_IN (sent->lanes, lane) {
        for (unsigned byte = 0; byte < access->bytes; byte++) {
            struct taint taint = sent->taints[lane][byte / 4];
            if (!is_byte_undefined(taint, byte % 4))
                continue;
            uint64_t address = access_address(access, lane) + byte;
            enum byte_state state = transfer->group->origins.each[taint.tag.number - 1].is_harmless
                                        ? BYTE_UNWRITTEN
                                    : taint.tag.is_computed || is_rare ? BYTE_SPOILT
                                                                       : BYTE_MOVED;
            if (!is_for_host && global_set_state(address, state)) {
                struct origin origin = stored_origin(transfer, lane, taint.tag);
                global_set_origin(address, &origin);
            } else if (is_for_host && state != BYTE_UNWRITTEN) {
                if (address != stretch.end) {
                    end_stretch(transfer, &stretch);
                    stretch = (struct stretch){address, address, lane, taint.tag, false};
                }
                stretch.end++;
                stretch.is_spoilt |= state == BYTE_SPOILT;
            }
        }
    }
    end_stretch(transfer, &stretch);
}

static void store_taints(const struct transfer *transfer, const struct sent *sent)
{
    const struct access *access = transfer->access;
    if (access->space == GLOBAL) {
        store_globally(transfer, sent);
        return;
    }
    FOR_LANES_IN (sent->lanes, lane) {
        for (unsigned word = 0; word < words_of_access(access); word++) {
            uint64_t address = access_address(access, lane) + 4 * word;
            if (access->space == SHARED)
                shared_add_taint(&transfer->group->shared, address, sent->taints[lane][word]);
            else
                private_add_taint(private_of(transfer), lane, address, sent->taints[lane][word]);
        }
    }
}

static void gather_data(const struct transfer *transfer, struct sent *sent)
{
    const struct access *access = transfer->access;
    sent->lanes = 0;
    if (!is_followed(transfer->wave))
        return;
    const struct register_shadow *shadow = transfer->group->registers[transfer->wave->index];
    place data = place_of(transfer->wave, access->data);
    FOR_LANES_IN (access->lanes &tainted_lanes(shadow, data, words_of_access(access)), lane) {
        for (unsigned word = 0; word < words_of_access(access); word++) {
            struct taint *taint = &sent->taints[lane][word];
            *taint = taint_at(shadow, data, word, lane);
            taint->bits &= bits_of_word(access);
            sent->lanes |= (uint64_t)(taint->bits != 0) << lane;
        }
    }
}

/* An update leaves memory undefined if it was so before, or if the data is. A word that is partly
 * defined stays as it is, since that is how a narrower value is updated. */
static void add_updated(struct transfer *transfer, uint64_t suspects, struct sent *sent)
{
    FOR_LANES_IN (suspects | sent->lanes, lane) {
        struct taint cause = {0};
        for (unsigned word = 0; word < words_of_access(transfer->access) && !cause.bits; word++) {
            cause = memory_taint(transfer, lane, word);
            if (cause.bits != UINT32_MAX)
                cause = has_lane(sent->lanes, lane) ? sent->taints[lane][word] : (struct taint){0};
        }
        if (!cause.bits)
            continue;
        cause.bits = UINT32_MAX;
        cause.tag.is_computed = true;
        sent->taints[lane][0] = sent->taints[lane][1] = cause;
        sent->lanes |= UINT64_C(1) << lane;
    }
}

static void follow_change(struct transfer *transfer, uint64_t suspects)
{
    const struct access *access = transfer->access;
    struct wave *wave = transfer->wave;
    struct sent sent;
    gather_data(transfer, &sent);
    bool is_atomic = access->type->direction == ATOMIC;
    if (is_atomic && is_followed(wave))
        define_lanes(transfer->group->registers[wave->index], place_of(wave, access->result),
                     words_of_access(access), access->lanes);
    load_taints(transfer, suspects);
    if (is_atomic && access->type->atomic_kind != ATOMIC_EXCHANGE)
        add_updated(transfer, suspects, &sent);
    else
        define_memory(transfer);
    if (sent.lanes)
        store_taints(transfer, &sent);
}

void follow_access(void *state, struct wave *wave, const struct access *access)
{
    struct transfer transfer = {.group = state, .wave = wave, .access = access};
    enum direction direction = access->type->direction;
    uint64_t suspects = direction == STORE ? 0 : suspect_lanes(&transfer);
    if (direction == STORE && !is_followed(wave))
        define_memory(&transfer);
    else if (direction == STORE || (direction == ATOMIC && (suspects || is_followed(wave))))
        follow_change(&transfer, suspects);
    else if (suspects)
        load_taints(&transfer, suspects);
}
