/* Two bytes shadow each byte of shared memory: which wave wrote it since the last barrier, and
 * which read it. Two waves race if they touch a byte between the same barriers and one changes it,
 * unless both do so with atomics. */
#include "report/finding.h"
#include "wave/observer.h"

enum {
    NOBODY = 0,     /* as a writer: not since the kernel began */
    EARLIER = 1,    /* written before the last barrier */
    SEVERAL = 2,    /* as writers: all wrote the same value */
    ATOMICS = 3,    /* written by several waves' atomics */
    FIRST_WAVE = 4, /* and up */
    BY_ATOMIC = 0x80,
};

#define IN_EACH_BYTE(mark) ((mark)*0x01010101U)

struct shadow {
    uint8_t writers[MAX_SHARED_BYTES], readers[MAX_SHARED_BYTES];
    bool touched;
};

static void start_group(void *state, const struct group *group)
{
    struct shadow *shadow = state;
    memset(shadow->writers, NOBODY, group->kernel->shared_bytes);
    memset(shadow->readers, NOBODY, group->kernel->shared_bytes);
    shadow->touched = false;
}

VECTORISED static void age_writes(uint8_t *writers, size_t size)
{
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        writers[i] = writers[i] == NOBODY ? NOBODY : EARLIER;
}

static void pass_barrier(void *state, const struct group *group)
{
    struct shadow *shadow = state;
    if (shadow->touched) {
        age_writes(shadow->writers, roundup(group->kernel->shared_bytes, 64));
        memset(shadow->readers, NOBODY, group->kernel->shared_bytes);
    }
    shadow->touched = false;
}

struct touch {
    struct shadow *shadow;
    const struct wave *wave;
    const struct access *access;
    int lane;
    uint32_t address;
    uint8_t self;
};

static noreturn void report(const struct touch *touch, const char *problem, const char *detail)
{
    stop(FINDING, SITE(touch->wave, touch->access->pc, touch->lane),
         "%s: %s of %u bytes at offset %d of %u bytes of shared memory%s", problem,
         access_verb(touch->access->type), touch->access->bytes, (int32_t)touch->address,
         touch->wave->group->kernel->shared_bytes, detail);
}

static noreturn void report_race(const struct touch *touch, uint8_t other, const char *deed)
{
    char who[16] = "another wave", detail[96];
    if (other >= FIRST_WAVE)
        snprintf(who, sizeof who, "wave %d", (other & ~BY_ATOMIC) - FIRST_WAVE);
    snprintf(detail, sizeof detail, "\n    which %s %s with no barrier between", who, deed);
    report(touch, "race", detail);
}

static bool is_other_writer(const struct touch *touch, uint8_t writer)
{
    return writer >= ATOMICS && (writer & ~BY_ATOMIC) != touch->self;
}

static bool is_atomic_writer(uint8_t writer)
{
    return writer == ATOMICS || writer & BY_ATOMIC;
}

/* A compare-and-swap loop starts with a plain read, whose value may be stale with no harm. So a
 * compare-and-swap races only with plain writes, and leaves no mark. */
static void note_compare_swap(const struct touch *touch, uint8_t writer)
{
    if (is_other_writer(touch, writer) && !is_atomic_writer(writer))
        report_race(touch, writer, "wrote");
}

static void note_read(const struct touch *touch, uint8_t writer, uint8_t *reader)
{
    if (is_other_writer(touch, writer))
        report_race(touch, writer, "wrote");
    *reader = *reader == NOBODY || *reader == touch->self ? touch->self : SEVERAL;
}

static void note_change(const struct touch *touch, uint8_t *writer, uint8_t reader, bool atomic)
{
    bool contested = *writer == SEVERAL || is_other_writer(touch, *writer);
    if (reader != NOBODY && reader != touch->self)
        report_race(touch, reader, "read");
    if (contested && !(atomic && is_atomic_writer(*writer)))
        report_race(touch, *writer, "wrote");

    /* An atomic does not hide the same wave's plain write. */
    if (contested)
        *writer = ATOMICS;
    else if (*writer != touch->self)
        *writer = touch->self | (atomic ? BY_ATOMIC : 0);
}

static bool stores_same_value(const struct touch *touch, const uint32_t *data)
{
    const struct group *group = touch->wave->group;
    for (unsigned i = 0; i < touch->access->bytes; i++)
        if (touch->shadow->writers[touch->address + i] == NOBODY ||
            group->shared[touch->address + i] != bit_field(data[i / 4 * MAX_LANES], i % 4 * 8, 8))
            return false;
    return true;
}

/* A read that is partly of written bytes passes: it may be of a structure with padding. */
static void check_written(const struct touch *touch)
{
    const uint8_t *writers = touch->shadow->writers + touch->address;
    for (unsigned i = 0; i < touch->access->bytes; i++)
        if (writers[i] != NOBODY)
            return;
    report(touch, "uninitialised memory", ", which nothing has written");
}

static void check_lane(struct shadow *shadow, struct wave *wave, const struct access *access,
                       uint64_t lane)
{
    struct group *group = wave->group;
    uint32_t address = access->low[lane];
    struct touch touch = {shadow,    wave,    access,
                          (int)lane, address, (uint8_t)(FIRST_WAVE + wave->index)};
    if ((uint64_t)address + access->bytes > group->kernel->shared_bytes)
        report(&touch, "out of bounds", "");
    shadow->touched = true;

    /* Every thread may set the same flag. */
    bool same = access->type->direction == STORE && stores_same_value(&touch, access->data + lane);
    if (access->type->direction == LOAD ||
        (access->type->direction == ATOMIC && access->type->atomic_kind != ATOMIC_EXCHANGE))
        check_written(&touch);

    bool compares =
        access->type->direction == ATOMIC && access->type->atomic_kind == ATOMIC_COMPARE;
    for (uint32_t i = address; i < address + access->bytes; i++) {
        if (access->type->direction == LOAD)
            note_read(&touch, shadow->writers[i], &shadow->readers[i]);
        else if (compares)
            note_compare_swap(&touch, shadow->writers[i]);
        else if (!same)
            note_change(&touch, &shadow->writers[i], shadow->readers[i],
                        access->type->direction == ATOMIC);
        else if (is_other_writer(&touch, shadow->writers[i]))
            shadow->writers[i] = SEVERAL;
    }
}

/* The usual cases, for many bytes at once. Each returns false, with no harm done, in any other. */

INLINE bool pass_reads(const uint8_t *writers, uint8_t *readers, size_t size, uint8_t self)
{
    uint8_t unusual = 0;
    for (size_t i = 0; i < size; i++)
        unusual |= (writers[i] != EARLIER) & (writers[i] != self);
    if (unusual)
        return false;
    for (size_t i = 0; i < size; i++)
        readers[i] = ((readers[i] == NOBODY) | (readers[i] == self)) ? self : SEVERAL;
    return true;
}

INLINE bool pass_writes(uint8_t *writers, const uint8_t *readers, size_t size, uint8_t self)
{
    uint8_t unusual = 0;
    for (size_t i = 0; i < size; i++)
        unusual |= ((readers[i] != NOBODY) & (readers[i] != self)) |
                   ((writers[i] > EARLIER) & (writers[i] != self));
    if (!unusual)
        memset(writers, self, size);
    return !unusual;
}

INLINE bool pass_word(unaligned_word *writers, unaligned_word *readers, bool loads, uint32_t self)
{
    bool others_read = *readers != NOBODY && *readers != self;
    if (!loads) {
        if (others_read || (*writers & ~IN_EACH_BYTE(EARLIER) && *writers != self))
            return false;
        *writers = self;
        return true;
    }
    if ((*writers != IN_EACH_BYTE(EARLIER) && *writers != self) ||
        *readers != IN_EACH_BYTE(*readers & 0xff))
        return false;
    *readers = others_read ? IN_EACH_BYTE(SEVERAL) : self;
    return true;
}

/* The size is a multiple of 4, and of 64 if is_run is set. */
INLINE bool passes(struct shadow *shadow, struct group *group, uint32_t address, uint32_t size,
                   bool is_run, bool loads, uint8_t self)
{
    uint64_t end = (uint64_t)address + size;
    if (end > group->kernel->shared_bytes)
        return false;
    for (uint64_t at = address; at < end; at += is_run ? 64 : 4) {
        uint8_t *writers = shadow->writers + at, *readers = shadow->readers + at;
        if (!is_run ? !pass_word((void *)writers, (void *)readers, loads, IN_EACH_BYTE(self))
            : loads ? !pass_reads(writers, readers, 64, self)
                    : !pass_writes(writers, readers, 64, self))
            return false;
    }
    return true;
}

/* Returns the lanes that need a closer look. */
VECTORISED static uint64_t pass_lanes(struct shadow *shadow, struct wave *wave,
                                      const struct access *access, uint64_t lanes)
{
    struct group *group = wave->group;
    const uint32_t *addresses = access->low;
    uint32_t bytes = access->bytes;
    uint8_t self = (uint8_t)(FIRST_WAVE + wave->index);
    bool loads = access->type->direction == LOAD;

    for (size_t first = 0; first < wave->lanes; first += RUN) {
        const uint32_t *run = addresses + first;
        uint32_t stride = run[1] - run[0];
        if (has_whole_run(lanes, first) && (stride == 0 || stride == bytes) &&
            is_evenly_spaced(run, NULL, false, stride) &&
            (stride ? passes(shadow, group, *run, RUN * bytes, true, loads, self)
                    : passes(shadow, group, *run, bytes, false, loads, self)))
            lanes &= ~(WHOLE_RUN << first);
    }
    while (lanes &&
           passes(shadow, group, addresses[__builtin_ctzll(lanes)], bytes, false, loads, self))
        lanes &= lanes - 1;
    return lanes;
}

static void check_access(void *state, struct wave *wave, const struct access *access)
{
    struct shadow *shadow = state;
    uint64_t lanes = access->lanes;
    shadow->touched = true;
    if (access->bytes >= 4 && access->type->direction != ATOMIC && !access->type->is_flat)
        lanes = pass_lanes(shadow, wave, access, lanes);
    FOR_LANES_IN (lanes, lane)
        check_lane(shadow, wave, access, lane);
}

static bool is_wanted(void)
{
    return settings.check;
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct shadow),
    .group_start = start_group,
    .barrier = pass_barrier,
    .access = check_access,
    .spaces = 1 << SHARED,
};
