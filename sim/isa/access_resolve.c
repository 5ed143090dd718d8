/* Works out where each lane of an access lands, and shows that to the observers. */
#include "isa/access.h"
#include "isa/buffer.h"
#include "wave/observer.h"

INLINE void describe(struct access *access, struct wave *wave, const struct step *step)
{
    bool fills_register = step->dst >= VECTOR_PLACE(0) && step->dst < sizeof *wave;
    access->type = &step->access;
    access->bytes = step->access.bytes;
    access->data = step->access.direction == LOAD ? NULL : words_at(wave, step->src[DATA]);
    access->result = words_at(wave, step->dst);
    access->result_register =
        fills_register ? (int)((step->dst - VECTOR_PLACE(0)) / sizeof(row)) : -1;
    access->pc = step->pc;
}

INLINE void show(struct wave *wave, struct access *access, enum space space, uint64_t lanes)
{
    access->space = space;
    access->lanes = lanes;
    if (lanes)
        observe_access(wave, access);
}

static void set_address(struct access *access, uint64_t lane, uint64_t address)
{
    access->low[lane] = (uint32_t)address;
    access->high[lane] = (uint32_t)(address >> 32);
}

VECTORISED static void show_offsets(struct wave *wave, const struct step *step, enum space space,
                                    uint32_t base)
{
    struct access access;
    describe(&access, wave, step);
    const uint32_t *offsets = words_at(wave, step->src[LANE_ADDRESS]);
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE)
        FOR_HALF_WAVE (i)
            access.low[first + i] = offsets[first + i] + base;
    show(wave, &access, space, active_lanes(wave));
}

INLINE uint64_t lanes_in(const struct access *access, unsigned lanes, uint64_t aperture)
{
    uint64_t found = 0;
    for (size_t first = 0; first < lanes; first += HALF_WAVE) {
        uint32_t half = 0;
        for (size_t i = 0; i < HALF_WAVE; i++)
            half |=
                lane_bits[i] & -(uint32_t)(access->high[first + i] == (uint32_t)(aperture >> 32));
        found |= (uint64_t)half << first;
    }
    return found;
}

VECTORISED static void show_pointers(struct wave *wave, const struct step *step)
{
    struct access access;
    describe(&access, wave, step);
    const uint32_t *low = words_at(wave, step->src[LANE_ADDRESS]);
    const uint32_t *high = words_at(wave, step->src[LANE_ADDRESS_HIGH]);
    uint64_t base = global_base(wave, step), lanes = active_lanes(wave);
    uint32_t base_low = (uint32_t)base, base_high = (uint32_t)(base >> 32);
    for (size_t first = 0; first < wave->lanes; first += HALF_WAVE) {
        FOR_HALF_WAVE (i) {
            uint32_t sum = access.low[first + i] = low[first + i] + base_low;
            access.high[first + i] = high[first + i] + base_high + (sum < base_low);
        }
    }
    if (step->access.is_flat) {
        uint64_t shared = lanes & lanes_in(&access, wave->lanes, SHARED_APERTURE);
        uint64_t private = lanes & lanes_in(&access, wave->lanes, PRIVATE_APERTURE);
        show(wave, &access, SHARED, shared);
        show(wave, &access, PRIVATE, private);
        lanes &= ~(shared | private);
    }
    show(wave, &access, GLOBAL, lanes);
}

/* Lanes that the end of the range cuts short are shown apart, as a narrower access. */
static void show_buffer_lanes(struct wave *wave, const struct step *step)
{
    const struct buffer_view buffer = view_buffer(wave, step);
    struct access access;
    describe(&access, wave, step);
    uint64_t lanes_by_bytes[WIDEST_ACCESS + 1] = {0}, address;
    FOR_LANES_IN (active_lanes(wave), lane) {
        lanes_by_bytes[buffer_address(&buffer, lane, &address)] |= UINT64_C(1) << lane;
        set_address(&access, lane, address);
    }
    for (; access.bytes > 0; access.bytes -= buffer.piece)
        show(wave, &access, GLOBAL, lanes_by_bytes[access.bytes]);
}

__attribute__((noinline)) static void show_scalar_address(struct wave *wave,
                                                          const struct step *step)
{
    struct access access;
    describe(&access, wave, step);
    set_address(&access, 0, scalar_address(wave, step, step->access.bytes));
    show(wave, &access, GLOBAL, 1);
}

/* Every wave loads from its launch's packet and arguments, which no kernel can have changed. */
INLINE bool loads_launch_input(struct wave *wave, const struct step *step)
{
    const struct kernel *kernel = wave->group->kernel;
    uint64_t base = scalar_pair(words_at(wave, step->src[BASE]));
    return step->access.direction == LOAD && base &&
           (base == kernel->arguments || base == kernel->packet);
}

static STEP(show_pointer)
{
    if (!loads_launch_input(wave, step))
        show_pointers(wave, step);
    return proceed(wave, step);
}

static STEP(show_shared)
{
    show_offsets(wave, step, SHARED, (uint32_t)step->given.offset);
    return proceed(wave, step);
}

static STEP(show_scratch)
{
    if (observers.spaces & 1 << PRIVATE)
        show_offsets(wave, step, PRIVATE, private_base(wave, step));
    return proceed(wave, step);
}

static STEP(show_buffer)
{
    if (is_private_buffer(wave, step))
        return show_scratch(wave, step);
    show_buffer_lanes(wave, step);
    return proceed(wave, step);
}

static STEP(show_scalar)
{
    if (!loads_launch_input(wave, step))
        show_scalar_address(wave, step);
    return proceed(wave, step);
}

step_function *showing_step(const struct access_type *access)
{
    static const struct {
        step_function *run;
        unsigned spaces;
    } ways[ADDRESSINGS] = {
        [VIA_GLOBAL] = {show_pointer, 1 << GLOBAL},
        [VIA_FLAT] = {show_pointer, 1 << GLOBAL | 1 << SHARED | 1 << PRIVATE},
        [VIA_SHARED] = {show_shared, 1 << SHARED},
        [VIA_SCRATCH] = {show_scratch, 1 << PRIVATE},
        [VIA_BUFFER] = {show_buffer, 1 << GLOBAL | 1 << PRIVATE},
        [VIA_SCALAR] = {show_scalar, 1 << GLOBAL},
    };
    return ways[access->addressing].spaces & observers.spaces ? ways[access->addressing].run : NULL;
}

static STEP(show_done)
{
    NOTIFY_OBSERVERS_OF(wave->group, after_coherent_access, wave);
    return proceed(wave, step);
}

step_function *following_step(const struct access_type *access)
{
    bool is_coherent =
        access->direction == ATOMIC || (access->direction == LOAD && access->scope > SCOPE_WAVE);
    return observers.want_after_access && is_coherent && access->addressing != VIA_SHARED
               ? show_done
               : NULL;
}
