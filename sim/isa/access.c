/* The fast ways through memory. Lanes that fit none of them go to access_lane.c. */
#include "isa/access_run.h"
#include "report/fault.h"

enum {
    /* A wave that polls memory uses up its turn this much sooner. */
    POLL_COST = 256,
};

/* A range of host memory, and the lanes' offsets into it. In shared memory there is no high word.
 */
struct span {
    const u32 *low, *high;
    u64 bias, size;
    uint8_t *host;
};

/* Volatile, or GCC reuses the vector loads of a nearby loop by way of the stack, which is slower.
 */
INLINE u64 offset_in(struct span span, bool is_global, size_t lane)
{
    const volatile u32 *low = span.low, *high = span.high;
    return is_global ? join_words(low[lane], high[lane]) + span.bias : (u32)(low[lane] + span.bias);
}

/* Serves each whole run of lanes that lie side by side, or read the same. Returns the others. */
INLINE u64 move_runs(u32 *rows, struct span span, bool is_global, u64 lanes, unsigned words,
                     bool loads)
{
    u32 bytes = 4 * words;
    for (size_t first = 0; first < MAX_LANES && lanes >> first; first += RUN) {
        const u32 *low = span.low + first, *high = is_global ? span.high + first : NULL;
        u32 stride = low[1] - low[0];
        u64 offset = offset_in(span, is_global, first);
        if (!has_whole_run(lanes, first) || (stride != bytes && (stride != 0 || !loads)) ||
            offset >= span.size || stride * (RUN - 1) + bytes > span.size - offset ||
            !is_evenly_spaced(low, high, is_global, stride))
            continue;
        if (stride == 0)
            broadcast_run(rows + first, span.host + offset, words, is_global);
        else if (!move_run(rows + first, span.host + offset, words, loads, is_global))
            continue;
        lanes &= ~(WHOLE_RUN << first);
    }
    return lanes;
}

/* Serves lanes up to the first that is outside the span, and returns the others. */
INLINE u64 move_lanes(u32 *rows, struct span span, bool is_global, u64 lanes, unsigned bytes,
                      bool loads, bool is_signed)
{
    if (bytes == 4 || bytes == 8 || bytes == 16)
        lanes = move_runs(rows, span, is_global, lanes, bytes / 4, loads);
    for (; lanes && span.size >= bytes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctzll(lanes);
        u64 offset = offset_in(span, is_global, lane);
        if (offset > span.size - bytes)
            break;
        if (loads)
            load_lane(rows + lane, span.host + offset, bytes, is_signed, is_global);
        else
            store_lane(rows + lane, span.host + offset, bytes, is_global);
    }
    return lanes;
}

INLINE u64 move_global(struct wave *wave, const struct step *step, u64 lanes, unsigned bytes,
                       bool loads)
{
    const struct mapping *mapping = mapping_of(wave, step);
    u64 base = global_base(wave, step);
    struct span span = {words_at(wave, step->src[LANE_ADDRESS]),
                        words_at(wave, step->src[LANE_ADDRESS_HIGH]), base - mapping->start,
                        loads || mapping->writable ? mapping->size : 0, mapping->host};
    return move_lanes(words_at(wave, loads ? step->dst : step->src[DATA]), span, true, lanes, bytes,
                      loads, step->access.is_signed);
}

/* Private memory is laid out like registers, so lanes that agree on an address move whole rows. */
INLINE bool move_private_rows(struct wave *wave, const struct step *step, u64 lanes, u32 base,
                              const u32 *high)
{
    const struct access_type *access = &step->access;
    const u32 *low = words_at(wave, step->src[LANE_ADDRESS]);
    size_t leader = (size_t)__builtin_ctzll(lanes);
    u32 address = base + low[leader];
    if ((address | access->bytes) % 4 != 0 || access->direction == ATOMIC ||
        (u64)address + access->bytes > wave->group->kernel->private_bytes ||
        lanes & ~lanes_like(wave, low, high, leader))
        return false;

    u32 *memory = wave->private_memory[address / 4];
    u32 *to = access->direction == LOAD ? words_at(wave, step->dst) : memory;
    const u32 *from = access->direction == LOAD ? memory : words_at(wave, step->src[DATA]);
    for (unsigned word = 0; word < access->bytes / 4U; word++, to += MAX_LANES, from += MAX_LANES) {
        for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
            u32 active = (u32)(lanes >> first);
            FOR_HALF_WAVE (i) {
                u32 keep = active & lane_bits[i] ? 0 : UINT32_MAX;
                to[first + i] = (from[first + i] & ~keep) | (to[first + i] & keep);
            }
        }
    }
    return true;
}

VECTORISED static void move_private(struct wave *wave, const struct step *step, u32 base)
{
    const u32 *offsets = words_at(wave, step->src[LANE_ADDRESS]);
    u64 lanes = active_lanes(wave);
    if (lanes && !move_private_rows(wave, step, lanes, base, offsets))
        FOR_LANES_IN (lanes, lane)
            private_lane(wave, step, lane, (u32)(base + offsets[lane]));
}

/* Serves at least the first of the lanes, and returns those that are left. */
VECTORISED static u64 serve_first(struct wave *wave, const struct step *step, u64 lanes)
{
    size_t lane = (size_t)__builtin_ctzll(lanes);
    const u32 *low = words_at(wave, step->src[LANE_ADDRESS]),
              *high = words_at(wave, step->src[LANE_ADDRESS_HIGH]);
    u64 address = global_address(wave, step, lane);
    bool is_flat = step->access.is_flat;

    if (is_flat && in_aperture(address, PRIVATE_APERTURE) &&
        move_private_rows(wave, step, lanes, (u32)address - low[lane], high))
        return 0;
    void *host = step->access.direction == ATOMIC
                     ? find_host_pointer(wave, step, address, step->access.bytes)
                     : NULL;
    if (host) {
        u64 alike = lanes & lanes_like(wave, low, high, lane);
        update_lanes(wave, step, alike, host);
        return lanes & ~alike;
    }
    (is_flat ? flat_lane : global_lane)(wave, step, lane, address);
    return lanes & (lanes - 1);
}

INLINE void note_polling(struct wave *wave, const struct step *step)
{
    if (step->access.polls) {
        wave->polls = true;
        wave->turn_left -= POLL_COST;
        /* A call to the host, as by printf, ends with an atomic that hands its packet back. */
        wave->awaits_host = wave->awaits_host && step->access.direction != ATOMIC;
    }
}

/* The fast way knows one mapping. A lane outside it takes the slow way, which looks up that lane's
 * mapping, and the rest try again. The fences order loads and stores on other hosts as x86 does. */
INLINE const struct step *access_global(struct wave *wave, const struct step *step, unsigned bytes,
                                        bool loads)
{
    if (!loads)
        atomic_thread_fence(memory_order_release);
    for (u64 lanes = active_lanes(wave); (lanes = move_global(wave, step, lanes, bytes, loads));)
        lanes = serve_first(wave, step, lanes);
    if (loads) {
        atomic_thread_fence(memory_order_acquire);
        note_polling(wave, step);
    }
    return proceed(wave, step);
}

static STEP(global_atomic)
{
    for (u64 lanes = active_lanes(wave); lanes;)
        lanes = serve_first(wave, step, lanes);
    note_polling(wave, step);
    return proceed(wave, step);
}

static const struct step *finish_shared(struct wave *wave, const struct step *step, u64 lanes)
{
    FOR_LANES_IN (lanes, lane)
        shared_lane(wave, step, lane, shared_address(wave, step, lane));
    return proceed(wave, step);
}

INLINE const struct step *access_shared(struct wave *wave, const struct step *step, unsigned bytes,
                                        bool loads)
{
    struct span span = {words_at(wave, step->src[LANE_ADDRESS]), NULL, step->given.offset,
                        wave->group->kernel->shared_bytes, wave->group->shared};
    u64 left = move_lanes(words_at(wave, loads ? step->dst : step->src[DATA]), span, false,
                          active_lanes(wave), bytes, loads, step->access.is_signed);
    return left ? finish_shared(wave, step, left) : proceed(wave, step);
}

static STEP(shared_atomic)
{
    return finish_shared(wave, step, active_lanes(wave));
}

/* clang-format off */
#define ACCESS(space, verb, bytes, loads)                                                          \
    static STEP(space##_##verb##_##bytes) { return access_##space(wave, step, bytes, loads); }
#define SIZED(bytes, ...)                                                                          \
    __VA_ARGS__ ACCESS(global, load, bytes, true) __VA_ARGS__ ACCESS(global, store, bytes, false)  \
    __VA_ARGS__ ACCESS(shared, load, bytes, true) __VA_ARGS__ ACCESS(shared, store, bytes, false)

SIZED(1, )
SIZED(2, )
SIZED(4, VECTORISED)
SIZED(8, VECTORISED)
SIZED(12, )
SIZED(16, VECTORISED)

#define BY_SIZE(name)                                                                              \
    {[1] = name##_1, [2] = name##_2, [4] = name##_4, [8] = name##_8, [12] = name##_12, [16] = name##_16}
/* clang-format on */

static STEP(private_step)
{
    move_private(wave, step, private_base(wave, step));
    return proceed(wave, step);
}

static STEP(buffer_step)
{
    if (is_private_buffer(wave, step)) {
        move_private(wave, step, private_base(wave, step));
    } else {
        atomic_thread_fence(memory_order_release);
        buffer_lanes(wave, step);
        atomic_thread_fence(memory_order_acquire);
        note_polling(wave, step);
    }
    return proceed(wave, step);
}

static const uint8_t *scalar_host_pointer(struct wave *wave, const struct step *step, u64 address,
                                          u64 size)
{
    const uint8_t *host = find_host_pointer(wave, step, address, size);
    static const _Alignas(16) uint8_t zeros[64];
    if (!host)
        report_memory_fault(SITE(wave, step->pc, NO_LANE), "read", address, step->access.bytes);
    return host ? host : zeros;
}

INLINE void load_scalars(u32 *registers, const uint8_t *host, unsigned bytes)
{
    if (bytes == 8 || bytes == 16)
        read_words(registers, 1, host, bytes / 4, true);
    else
        memcpy(registers, host, bytes);
}

/* Compilers read a narrow value with the whole dword that holds it. */
__attribute__((noinline)) static const struct step *
load_scalar_slowly(struct wave *wave, const struct step *step, u64 address)
{
    const uint8_t *host = scalar_host_pointer(wave, step, address, step->access.bytes - 3U);
    load_scalars(words_at(wave, step->dst), host, step->access.bytes);
    return proceed(wave, step);
}

#define SCALAR_LOAD(bytes)                                                                         \
    static STEP(scalar_load_##bytes)                                                               \
    {                                                                                              \
        u64 address = scalar_address(wave, step, 4);                                               \
        const uint8_t *host = mapping_host_pointer(mapping_of(wave, step), address, bytes, false); \
        if (!host)                                                                                 \
            return load_scalar_slowly(wave, step, address);                                        \
        load_scalars(words_at(wave, step->dst), host, bytes);                                      \
        return proceed(wave, step);                                                                \
    }

SCALAR_LOAD(4)
SCALAR_LOAD(8)
SCALAR_LOAD(12)
SCALAR_LOAD(16)
SCALAR_LOAD(32)
SCALAR_LOAD(64)

static STEP(scalar_load_narrow)
{
    unsigned bytes = step->access.bytes;
    u64 address = scalar_address(wave, step, bytes);
    load_lane(words_at(wave, step->dst), scalar_host_pointer(wave, step, address, bytes), bytes,
              step->access.is_signed, true);
    return proceed(wave, step);
}

step_function *access_step(const struct access_type *access)
{
    static step_function *const global[][17] = {BY_SIZE(global_load), BY_SIZE(global_store)};
    static step_function *const shared[][17] = {BY_SIZE(shared_load), BY_SIZE(shared_store)};
    static step_function *const scalar[] = {
        [1] = scalar_load_narrow, [2] = scalar_load_narrow, [4] = scalar_load_4,
        [8] = scalar_load_8,      [12] = scalar_load_12,    [16] = scalar_load_16,
        [32] = scalar_load_32,    [64] = scalar_load_64,
    };
    unsigned direction = access->direction, bytes = access->bytes;
    if (access->addressing == VIA_SCALAR)
        return scalar[bytes];
    if (bytes >= LENGTH(global[0]))
        return NULL;
    if (access->addressing == VIA_SCRATCH || access->addressing == VIA_BUFFER)
        return access->addressing == VIA_SCRATCH ? private_step : buffer_step;
    if (direction == ATOMIC)
        return access->addressing == VIA_SHARED ? shared_atomic : global_atomic;
    return (access->addressing == VIA_SHARED ? shared : global)[direction][bytes];
}
