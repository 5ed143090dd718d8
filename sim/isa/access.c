#include "isa/access.h"

#include "check/bounds.h"
#include "check/report.h"
#include "check/shared.h"
#include "isa/number.h"

enum {
    WIDEST_ACCESS = 16,
    /* A wave that polls memory uses up its turn this much sooner. */
    POLL_COST = 256,
};

/* Moves one lane's data between registers and host memory. */

INLINE void load_lane(u32 *rows, const uint8_t *from, unsigned bytes, bool is_signed)
{
    if (bytes >= 4) {
        for (unsigned word = 0; word < bytes / 4; word++)
            rows[word * MAX_LANES] = ((const unaligned_word *)from)[word];
        return;
    }
    uint16_t narrow = *from;
    if (bytes == 2)
        memcpy(&narrow, from, 2);
    rows[0] = is_signed ? (u32)sign_extend(narrow, 8 * bytes) : narrow;
}

INLINE void store_lane(const u32 *rows, uint8_t *to, unsigned bytes)
{
    if (bytes == 1)
        *to = (uint8_t)rows[0];
    else if (bytes == 2)
        memcpy(to, rows, 2);
    for (unsigned word = 0; word < bytes / 4; word++)
        ((unaligned_word *)to)[word] = rows[word * MAX_LANES];
}

static u64 lane_value(const u32 *rows, unsigned bytes)
{
    return bytes == 4 ? rows[0] : join_words(rows[0], rows[MAX_LANES]);
}

#define UPDATE(type, contended)                                                                    \
    ({                                                                                             \
        __typeof__(type) *target = host, seen = __atomic_load_n(target, __ATOMIC_RELAXED);         \
        if (!(contended))                                                                          \
            *target = (type)combine(seen, data, second);                                           \
        else                                                                                       \
            while (!__atomic_compare_exchange_n(target, &seen, (type)combine(seen, data, second),  \
                                                true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))         \
                continue;                                                                          \
        seen;                                                                                      \
    })

/* Only global memory is contended: one thread runs all waves of a group. */
static void update_lane(struct wave *wave, const struct step *step, u64 lane, void *host,
                        bool contended)
{
    unsigned bytes = step->access.bytes;
    if ((uintptr_t)host & (bytes - 1))
        stop(GPU_FAULT, &(struct site){wave, step->pc, (int)lane},
             "atomic on an address that is not a multiple of %u", bytes);

    u64 (*combine)(u64, u64, u64) = step->access.atomic->combine;
    u64 data = lane_value(at(wave, step->src[2]) + lane, bytes);
    u64 second = lane_value(at(wave, step->mask_dst) + lane, bytes);
    u64 old = bytes == 4 ? UPDATE(u32, contended) : UPDATE(u64, contended);
    load_lane(at(wave, step->dst) + lane, (uint8_t *)&old, bytes, false);
}

static void move_lane(struct wave *wave, const struct step *step, u64 lane, uint8_t *host,
                      bool contended)
{
    const struct access *access = &step->access;
    if (access->direction == LOAD)
        load_lane(at(wave, step->dst) + lane, host, access->bytes, access->is_signed);
    else if (access->direction == STORE)
        store_lane(at(wave, step->src[2]) + lane, host, access->bytes);
    else
        update_lane(wave, step, lane, host, contended);
}

/* Reads give zeros and writes are lost. */
static void miss_lane(struct wave *wave, const struct step *step, u64 lane)
{
    u64 nothing[WIDEST_ACCESS / 8] = {0};
    move_lane(wave, step, lane, (uint8_t *)nothing, false);
}

/* One lane in each address space. These handle every case, and the rest is for speed. */

static uint8_t *reach_slowly(struct wave *wave, const struct step *step, u64 address, u64 size)
{
    struct worker *worker = wave->worker;
    struct window *window = &worker->windows[step->access.window_slot];
    bool write = step->access.direction != LOAD;
    for (size_t i = 0; i < LENGTH(worker->windows); i++) {
        if (window_reach(&worker->windows[i], address, 1, write)) {
            *window = worker->windows[i];
            return window_reach(window, address, size, write);
        }
    }
    return memory_window(worker->gpu, address, window) ? window_reach(window, address, size, write)
                                                       : NULL;
}

INLINE uint8_t *reach(struct wave *wave, const struct step *step, u64 address, u64 size)
{
    uint8_t *host = window_reach(&wave->worker->windows[step->access.window_slot], address, size,
                                 step->access.direction != LOAD);
    return host ? host : reach_slowly(wave, step, address, size);
}

static void global_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    uint8_t *host = reach(wave, step, address, step->access.bytes);
    if (!host)
        bounds_report(wave->worker->gpu, &(struct site){wave, step->pc, (int)lane},
                      access_verb(step), address, step->access.bytes);
    move_lane(wave, step, lane, host, true);
}

static void shared_lane(struct wave *wave, const struct step *step, u64 lane, u32 address)
{
    if ((u64)address + step->access.bytes <= wave->group->kernel->shared_bytes)
        move_lane(wave, step, lane, wave->group->shared + address, false);
    else
        miss_lane(wave, step, lane);
}

static uint8_t *private_byte(struct wave *wave, u64 lane, u32 address)
{
    return (uint8_t *)&wave->private_memory[address / 4][lane] + address % 4;
}

static void private_lane(struct wave *wave, const struct step *step, u64 lane, u32 address)
{
    unsigned bytes = step->access.bytes;
    if ((u64)address + bytes > wave->group->kernel->private_bytes)
        bounds_report_private(&(struct site){wave, step->pc, (int)lane}, access_verb(step), address,
                              bytes);
    if (address % 4 + bytes <= 4) {
        move_lane(wave, step, lane, private_byte(wave, lane, address), false);
        return;
    }

    _Alignas(8) uint8_t gathered[WIDEST_ACCESS] = {0};
    for (unsigned i = 0; i < bytes; i++)
        gathered[i] = *private_byte(wave, lane, address + i);
    move_lane(wave, step, lane, gathered, false);
    for (unsigned i = 0; i < bytes && step->access.direction != LOAD; i++)
        *private_byte(wave, lane, address + i) = gathered[i];
}

static void flat_lane(struct wave *wave, const struct step *step, u64 lane, u64 address)
{
    if (in_aperture(address, PRIVATE_APERTURE)) {
        private_lane(wave, step, lane, (u32)address);
    } else if (in_aperture(address, SHARED_APERTURE)) {
        if (machine.check)
            shared_check_lane(wave, step, lane, (u32)address);
        shared_lane(wave, step, lane, (u32)address);
    } else {
        global_lane(wave, step, lane, address);
    }
}

/* The fast ways, for lanes that all fall in one window. */

INLINE bool all_active(const struct wave *wave)
{
    return wave->s[SLOT_EXEC] == UINT32_MAX &&
           (wave->lanes == HALF_WAVE || wave->s[SLOT_EXEC + 1] == UINT32_MAX);
}

/* Whether each lane's address is the first one's plus so many strides. */
INLINE bool is_linear(const struct wave *wave, const u32 *low, const u32 *high, u32 stride)
{
    if ((u64)low[0] + stride * (wave->lanes - 1) != low[wave->lanes - 1])
        return false;
    u32 differences = 0, low_0 = low[0], high_0 = high ? high[0] : 0;
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
        u32 start = low_0 + stride * (u32)first;
#pragma omp simd reduction(| : differences)
        for (u32 i = 0; i < HALF_WAVE; i++)
            differences |=
                (low[first + i] ^ (start + stride * i)) | (high ? high[first + i] ^ high_0 : 0);
    }
    return differences == 0;
}

INLINE bool moves_row(const struct wave *wave, const struct step *step, const u32 *low,
                      const u32 *high)
{
    return step->access.bytes == 4 && step->access.direction != ATOMIC && all_active(wave) &&
           is_linear(wave, low, high, 4);
}

INLINE void move_row(struct wave *wave, const struct step *step, unaligned_word *memory)
{
    bool loads = step->access.direction == LOAD;
    unaligned_word *to = loads ? at(wave, step->dst) : memory;
    const unaligned_word *from = loads ? memory : at(wave, step->src[2]);
    copy_half(to, from);
    if (wave->lanes > HALF_WAVE)
        copy_half(to + HALF_WAVE, from + HALF_WAVE);
}

/* A window, and the lanes' offsets into it. In shared memory there is no high word. */
struct span {
    const u32 *low, *high;
    u64 bias, size;
    uint8_t *host;
};

/* Returns the lanes from the first one outside the window on. */
INLINE u64 move_lanes_of(struct wave *wave, const struct step *step, struct span span, u64 lanes,
                         unsigned bytes, enum direction direction)
{
    u32 *rows = at(wave, direction == LOAD ? step->dst : step->src[2]);
    bool is_signed = step->access.is_signed;
    if (span.size < bytes)
        return lanes;
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        u64 offset = span.high ? join_words(span.low[lane], span.high[lane]) + span.bias
                               : (u32)(span.low[lane] + span.bias);
        if (offset > span.size - bytes)
            break;
        if (direction == LOAD)
            load_lane(rows + lane, span.host + offset, bytes, is_signed);
        else
            store_lane(rows + lane, span.host + offset, bytes);
    }
    return lanes;
}

INLINE u64 move_lanes_in(struct wave *wave, const struct step *step, struct span span, u64 lanes,
                         enum direction direction)
{
    switch (step->access.bytes) {
    case 4:
        return move_lanes_of(wave, step, span, lanes, 4, direction);
    case 8:
        return move_lanes_of(wave, step, span, lanes, 8, direction);
    case 16:
        return move_lanes_of(wave, step, span, lanes, 16, direction);
    default:
        return move_lanes_of(wave, step, span, lanes, step->access.bytes, direction);
    }
}

INLINE u64 move_lanes(struct wave *wave, const struct step *step, struct span span, u64 lanes)
{
    if (step->access.direction == ATOMIC)
        return lanes;
    return step->access.direction == LOAD ? move_lanes_in(wave, step, span, lanes, LOAD)
                                          : move_lanes_in(wave, step, span, lanes, STORE);
}

typedef void lane_function(struct wave *wave, const struct step *step, u64 lane, u64 address);

/* A lane that takes the slow way leaves its window for the lanes after it. */
static void scatter_global(struct wave *wave, const struct step *step, lane_function *slow_way)
{
    const struct window *window = &wave->worker->windows[step->access.window_slot];
    u64 base = scalar_pair(at(wave, step->src[3])) + step->value;
    for (u64 lanes = active_lanes(wave); lanes; lanes &= lanes - 1) {
        struct span span = {at(wave, step->src[0]), at(wave, step->src[1]), base - window->start,
                            window->size, window->host};
        if (span.high && (window->writable || step->access.direction == LOAD))
            lanes = move_lanes(wave, step, span, lanes);
        if (!lanes)
            break;
        u64 lane = (u64)__builtin_ctzll(lanes);
        slow_way(wave, step, lane, global_address(wave, step, lane));
    }
}

INLINE void note_polling(struct wave *wave, const struct step *step)
{
    if (step->access.polls) {
        wave->polls = true;
        wave->turn_left -= POLL_COST;
        /* A hostcall ends by handing its packet back. */
        wave->awaits_host = wave->awaits_host && step->access.direction != ATOMIC;
    }
}

/* The fences cost nothing on x86, and give other hosts its ordering of loads and stores. */
INLINE const struct step *access_by_pointer(struct wave *wave, const struct step *step,
                                            lane_function *slow_way)
{
    uint8_t *host = NULL;
    atomic_thread_fence(memory_order_release);
    if (moves_row(wave, step, at(wave, step->src[0]), at(wave, step->src[1])))
        host = reach(wave, step, global_address(wave, step, 0), 4 * wave->lanes);
    if (host)
        move_row(wave, step, (unaligned_word *)host);
    else
        scatter_global(wave, step, slow_way);
    atomic_thread_fence(memory_order_acquire);
    note_polling(wave, step);
    return proceed(wave, step);
}

VECTORISED static STEP(global_step)
{
    return access_by_pointer(wave, step, global_lane);
}

VECTORISED static STEP(flat_step)
{
    return access_by_pointer(wave, step, flat_lane);
}

static void scatter_shared(struct wave *wave, const struct step *step)
{
    struct span span = {at(wave, step->src[0]), NULL, step->value,
                        wave->group->kernel->shared_bytes, wave->group->shared};
    FOR_LANES_IN (move_lanes(wave, step, span, active_lanes(wave)), lane)
        shared_lane(wave, step, lane, shared_address(wave, step, lane));
}

VECTORISED static STEP(shared_step)
{
    u64 first = shared_address(wave, step, 0);
    if (moves_row(wave, step, at(wave, step->src[0]), NULL) &&
        first + 4 * wave->lanes <= wave->group->kernel->shared_bytes)
        move_row(wave, step, (unaligned_word *)(wave->group->shared + first));
    else
        scatter_shared(wave, step);
    return proceed(wave, step);
}

/* Private memory is laid out like registers, so lanes that agree on an address move whole rows. */
INLINE void access_private_at(struct wave *wave, const struct step *step, const u32 *offsets,
                              u32 base)
{
    const struct access *access = &step->access;
    u64 lanes = active_lanes(wave);
    u32 address = base + offsets[lanes ? __builtin_ctzll(lanes) : 0], differences = 0;
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
        u32 active = (u32)(lanes >> first);
#pragma omp simd reduction(| : differences)
        for (size_t i = 0; i < HALF_WAVE; i++)
            differences |=
                ((base + offsets[first + i]) ^ address) & -(u32) !!(active & lane_bits[i]);
    }
    if (differences || (address | access->bytes) % 4 != 0 || access->direction == ATOMIC ||
        (u64)address + access->bytes > wave->group->kernel->private_bytes) {
        FOR_LANES_IN (lanes, lane)
            private_lane(wave, step, lane, base + offsets[lane]);
        return;
    }

    u32 *memory = wave->private_memory[address / 4];
    u32 *to = access->direction == LOAD ? at(wave, step->dst) : memory;
    const u32 *from = access->direction == LOAD ? memory : at(wave, step->src[2]);
    for (unsigned word = 0; word < access->bytes / 4U; word++, to += MAX_LANES, from += MAX_LANES) {
        for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
            u32 active = (u32)(lanes >> first);
            FOR_HALF_WAVE (i) {
                u32 keep = active & lane_bits[i] ? 0 : UINT32_MAX;
                to[first + i] = (from[first + i] & ~keep) | (to[first + i] & keep);
            }
        }
    }
}

VECTORISED static STEP(private_step)
{
    access_private_at(wave, step, at(wave, step->src[0]),
                      *at(wave, step->src[3]) + (u32)step->value);
    return proceed(wave, step);
}

/* A buffer descriptor: base, stride, number of records. Out of range, an access is dropped. */
static void buffer_lane(struct wave *wave, const struct step *step, u64 lane)
{
    const struct access *access = &step->access;
    const u32 *descriptor = at(wave, step->src[1]), *rows = at(wave, step->src[0]) + lane;
    u64 base = join_words(descriptor[0], bit_field(descriptor[1], 0, 16));
    u64 stride = bit_field(descriptor[1], 16, 14), records = descriptor[2];
    u64 index = access->has_index ? rows[0] : 0;
    u64 offset =
        (u32)((access->has_offset ? rows[access->has_index * MAX_LANES] : 0) + step->value);

    if (access->has_index && stride ? index < records : offset + access->bytes <= records)
        global_lane(wave, step, lane, base + *at(wave, step->src[3]) + index * stride + offset);
    else
        miss_lane(wave, step, lane);
}

VECTORISED static STEP(buffer_step)
{
    u64 descriptor = scalar_pair(at(wave, step->src[1]));
    if (descriptor == PRIVATE_BUFFER_DESCRIPTOR && !step->access.has_index) {
        /* The scalar offset counts the bytes of all lanes. */
        u32 frame = *at(wave, step->src[3]) >> __builtin_ctz(wave->lanes);
        access_private_at(wave, step, at(wave, step->src[0]), frame + (u32)step->value);
    } else if (descriptor & PRIVATE_BUFFER_DESCRIPTOR) {
        stop(CANNOT_SIMULATE, &(struct site){wave, step->pc, NO_LANE},
             "swizzled buffers are not simulated");
    } else {
        FOR_LANES_IN (active_lanes(wave), lane)
            buffer_lane(wave, step, lane);
        note_polling(wave, step);
    }
    return proceed(wave, step);
}

/* Compilers read a narrow value with the whole dword that holds it. */
static const uint8_t *reach_scalar_slowly(struct wave *wave, const struct step *step, u64 address)
{
    const uint8_t *host = reach(wave, step, address, step->access.bytes - 3U);
    if (!host)
        bounds_report(wave->worker->gpu, &(struct site){wave, step->pc, NO_LANE}, "read", address,
                      step->access.bytes);
    return host;
}

static STEP(scalar_step)
{
    u64 address = scalar_pair(at(wave, step->src[3])) + *at(wave, step->src[0]) + step->value;
    address &= ~UINT64_C(3);
    const uint8_t *host = window_reach(&wave->worker->windows[step->access.window_slot], address,
                                       step->access.bytes, false);
    const u32 *from = (const u32 *)(host ? host : reach_scalar_slowly(wave, step, address));
    u32 *to = at(wave, step->dst);
    if (step->access.bytes == 4)
        *to = *from;
    else
        for (unsigned word = 0; word < step->access.bytes / 4U; word += 2)
            memcpy(to + word, from + word, 8);
    return proceed(wave, step);
}

step_function *const access_steps[SPACES] = {
    [GLOBAL] = global_step,   [FLAT] = flat_step,     [SHARED] = shared_step,
    [PRIVATE] = private_step, [BUFFER] = buffer_step, [SCALAR] = scalar_step,
};
