#include "isa/access_lane.h"

#include "isa/buffer.h"
#include "report/fault.h"

static void check_alignment(struct wave *wave, const struct step *step, u64 lane, const void *host)
{
    if ((uintptr_t)host & (step->access.bytes - 1U))
        stop(GPU_FAULT, SITE(wave, step->pc, (int)lane),
             "atomic on an address that is not a multiple of %u", step->access.bytes);
}

INLINE u64 lane_value(const u32 *rows, bool wide)
{
    return wide ? join_words(rows[0], rows[MAX_LANES]) : rows[0];
}

/* Returns the value after all lanes, and notes what each of them saw. */
static u64 combine_lanes(struct wave *wave, const struct step *step, u64 lanes, u64 value,
                         u64 *seen, bool is_global)
{
    const u32 *data = words_at(wave, step->src[DATA]), *second = words_at(wave, step->second_data);
    combine_function *combine = step->access.atomic->combine;
    if (step->access.atomic->flushing)
        combine = flushing_combine(step->access.atomic, wave, is_global);
    bool wide = step->access.bytes == 8;
    FOR_LANES_IN (lanes, lane) {
        seen[lane] = value;
        value = combine(value, lane_value(data + lane, wide), lane_value(second + lane, wide));
        value = wide ? value : (u32)value;
    }
    return value;
}

static void return_seen(struct wave *wave, const struct step *step, u64 lanes, const u64 *seen)
{
    u32 *rows = words_at(wave, step->dst);
    FOR_LANES_IN (lanes, lane) {
        rows[lane] = (u32)seen[lane];
        if (step->access.bytes == 8)
            rows[lane + MAX_LANES] = (u32)(seen[lane] >> 32);
    }
}

void update_lanes(struct wave *wave, const struct step *step, u64 lanes, void *host)
{
    u64 seen[MAX_LANES];
    check_alignment(wave, step, (u64)__builtin_ctzll(lanes), host);
    if (step->access.bytes == 8) {
        _Atomic u64 *target = host;
        for (u64 old = *target; !atomic_compare_exchange_weak(
                 target, &old, combine_lanes(wave, step, lanes, old, seen, true));)
            continue;
    } else {
        _Atomic u32 *target = host;
        for (u32 old = *target; !atomic_compare_exchange_weak(
                 target, &old, (u32)combine_lanes(wave, step, lanes, old, seen, true));)
            continue;
    }
    return_seen(wave, step, lanes, seen);
}

/* One host thread runs all waves of a group, so only global memory needs the host's atomics. */
static void update_own(struct wave *wave, const struct step *step, u64 lane, void *host)
{
    u64 seen[MAX_LANES], lanes = UINT64_C(1) << lane;
    check_alignment(wave, step, lane, host);
    if (step->access.bytes == 8)
        *(u64 *)host = combine_lanes(wave, step, lanes, *(u64 *)host, seen, false);
    else
        *(u32 *)host = (u32)combine_lanes(wave, step, lanes, *(u32 *)host, seen, false);
    return_seen(wave, step, lanes, seen);
}

static void move_lane(struct wave *wave, const struct step *step, u64 lane, uint8_t *host)
{
    const struct access_type *access = &step->access;
    if (access->direction == LOAD)
        load_lane(words_at(wave, step->dst) + lane, host, access->bytes, access->is_signed, false);
    else if (access->direction == STORE)
        store_lane(words_at(wave, step->src[DATA]) + lane, host, access->bytes, false);
    else
        update_own(wave, step, lane, host);
}

/* Reads give zeros and writes are lost. */
static void miss_lane(struct wave *wave, const struct step *step, u64 lane)
{
    u64 nothing[WIDEST_ACCESS / 8] = {0};
    move_lane(wave, step, lane, (uint8_t *)nothing);
}

uint8_t *find_host_pointer(struct wave *wave, const struct step *step, u64 address, u64 size)
{
    struct worker *worker = wave->worker;
    struct mapping *mapping = mapping_of(wave, step);
    bool write = step->access.direction != LOAD;
    uint8_t *host = mapping_host_pointer(mapping, address, size, write);
    for (size_t i = 0; i < LENGTH(worker->mappings) && !host; i++)
        if ((host = mapping_host_pointer(&worker->mappings[i], address, size, write)))
            *mapping = worker->mappings[i];
    if (!host && memory_find_mapping(worker->gpu, address, write, mapping))
        host = mapping_host_pointer(mapping, address, size, write);
    return host;
}

__attribute__((cold)) static void fault_lane(struct wave *wave, const struct step *step, u64 lane,
                                             u64 address, unsigned bytes)
{
    report_memory_fault(SITE(wave, step->pc, (int)lane), access_verb(&step->access), address,
                        bytes);
    miss_lane(wave, step, lane);
}

INLINE void global_bytes(struct wave *wave, const struct step *step, u64 lane, u64 address,
                         unsigned bytes)
{
    const struct access_type *access = &step->access;
    uint8_t *host =
        mapping_host_pointer(mapping_of(wave, step), address, bytes, access->direction != LOAD);
    if (!host)
        host = find_host_pointer(wave, step, address, bytes);
    if (!host)
        fault_lane(wave, step, lane, address, bytes);
    else if (access->direction == LOAD)
        load_lane(words_at(wave, step->dst) + lane, host, bytes, access->is_signed, true);
    else if (access->direction == STORE)
        store_lane(words_at(wave, step->src[DATA]) + lane, host, bytes, true);
    else
        update_lanes(wave, step, UINT64_C(1) << lane, host);
}

void global_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    global_bytes(wave, step, lane, address, step->access.bytes);
}

void shared_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    if (address + step->access.bytes <= wave->group->kernel->shared_bytes)
        move_lane(wave, step, lane, wave->group->shared + address);
    else
        miss_lane(wave, step, lane);
}

static uint8_t *private_byte(struct wave *wave, u64 lane, u64 address)
{
    return (uint8_t *)&wave->private_memory[address / 4][lane] + address % 4;
}

void private_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    unsigned bytes = step->access.bytes;
    if (address + bytes > wave->group->kernel->private_bytes) {
        report_private_fault(SITE(wave, step->pc, (int)lane), access_verb(&step->access),
                             (u32)address, bytes, wave->group->kernel->private_bytes);
        miss_lane(wave, step, lane);
        return;
    }
    if (address % 4 + bytes <= 4) {
        move_lane(wave, step, lane, private_byte(wave, lane, address));
        return;
    }

    _Alignas(8) uint8_t gathered[WIDEST_ACCESS] = {0};
    for (unsigned i = 0; i < bytes; i++)
        gathered[i] = *private_byte(wave, lane, address + i);
    move_lane(wave, step, lane, gathered);
    for (unsigned i = 0; i < bytes && step->access.direction != LOAD; i++)
        *private_byte(wave, lane, address + i) = gathered[i];
}

void flat_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    if (in_aperture(address, PRIVATE_APERTURE)) {
        private_lane(wave, step, lane, (u32)address);
    } else if (in_aperture(address, SHARED_APERTURE)) {
        shared_lane(wave, step, lane, (u32)address);
    } else {
        global_lane(wave, step, lane, address);
    }
}

void buffer_lanes(struct wave *wave, const struct step *step)
{
    const struct buffer_view buffer = view_buffer(wave, step);
    FOR_LANES_IN (active_lanes(wave), lane) {
        u64 address;
        unsigned bytes = buffer_address(&buffer, lane, &address);
        /* Zeros come first, and what is in range then takes their place. */
        if (bytes < buffer.bytes)
            miss_lane(wave, step, lane);
        if (bytes)
            global_bytes(wave, step, lane, address, bytes);
    }
}
