/* Two bytes shadow each byte of shared memory: which wave wrote it since the last barrier, and
 * which read it. Two waves race if they touch a byte between the same barriers and one changes it,
 * unless both do so with atomics. */
#include "check/shared.h"

#include <stdio.h>

#include "check/report.h"
#include "isa/access.h"

enum {
    NOBODY = 0,     /* as a writer: not since the kernel began */
    EARLIER = 1,    /* written before the last barrier */
    SEVERAL = 2,    /* as writers: all wrote the same value */
    ATOMICS = 3,    /* written by several waves' atomics */
    FIRST_WAVE = 4, /* and up */
    BY_ATOMIC = 0x80,
};

#define IN_EACH_BYTE(mark) ((mark)*0x01010101U)

void shared_check_start(struct group *group)
{
    memset(group->writers, NOBODY, group->kernel->shared_bytes);
    memset(group->readers, NOBODY, group->kernel->shared_bytes);
    group->shared_touched = false;
}

VECTORISED static void age_writes(uint8_t *writers, size_t size)
{
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        writers[i] = writers[i] == NOBODY ? NOBODY : EARLIER;
}

void shared_check_barrier(struct group *group)
{
    if (group->shared_touched) {
        age_writes(group->writers, roundup(group->kernel->shared_bytes, 64));
        memset(group->readers, NOBODY, group->kernel->shared_bytes);
    }
    group->shared_touched = false;
}

struct touch {
    struct site site;
    const struct step *step;
    uint32_t address;
    uint8_t self;
};

static noreturn void report(const struct touch *touch, const char *problem, const char *detail)
{
    stop(FINDING, &touch->site, "%s: %s of %u bytes at offset %d of %u bytes of shared memory%s",
         problem, access_verb(touch->step), touch->step->access.bytes, (int32_t)touch->address,
         touch->site.wave->group->kernel->shared_bytes, detail);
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
    if (contested && !(atomic && (*writer == ATOMICS || *writer & BY_ATOMIC)))
        report_race(touch, *writer, "wrote");

    /* An atomic does not hide the same wave's plain write. */
    if (contested)
        *writer = ATOMICS;
    else if (*writer != touch->self)
        *writer = touch->self | (atomic ? BY_ATOMIC : 0);
}

static bool stores_same_value(const struct touch *touch, const uint32_t *data)
{
    const struct group *group = touch->site.wave->group;
    for (unsigned i = 0; i < touch->step->access.bytes; i++)
        if (group->writers[touch->address + i] == NOBODY ||
            group->shared[touch->address + i] != bit_field(data[i / 4 * MAX_LANES], i % 4 * 8, 8))
            return false;
    return true;
}

/* A read that is partly of written bytes passes: it may be of a structure with padding. */
static void check_written(const struct touch *touch)
{
    const uint8_t *writers = touch->site.wave->group->writers + touch->address;
    for (unsigned i = 0; i < touch->step->access.bytes; i++)
        if (writers[i] != NOBODY)
            return;
    report(touch, "uninitialised memory", ", which nothing has written");
}

void shared_check_lane(struct wave *wave, const struct step *step, uint64_t lane, uint32_t address)
{
    struct group *group = wave->group;
    const struct access *access = &step->access;
    struct touch touch = {
        {wave, step->pc, (int)lane}, step, address, (uint8_t)(FIRST_WAVE + wave->index)};
    if ((uint64_t)address + access->bytes > group->kernel->shared_bytes)
        report(&touch, "out of bounds", "");
    group->shared_touched = true;

    /* Every thread may set the same flag. */
    bool same =
        access->direction == STORE && stores_same_value(&touch, at(wave, step->src[2]) + lane);
    if (access->direction == LOAD ||
        (access->direction == ATOMIC && atomic_uses_old_value(access->atomic)))
        check_written(&touch);

    for (uint32_t i = address; i < address + access->bytes; i++) {
        if (access->direction == LOAD)
            note_read(&touch, group->writers[i], &group->readers[i]);
        else if (!same)
            note_change(&touch, &group->writers[i], group->readers[i], access->direction == ATOMIC);
        else if (is_other_writer(&touch, group->writers[i]))
            group->writers[i] = SEVERAL;
    }
}

/* The usual cases, four bytes at a time. Each returns false, with no harm done, in any other. */

INLINE bool pass_read(const unaligned_word *writers, unaligned_word *readers, uint32_t self)
{
    if (*writers != IN_EACH_BYTE(EARLIER) && *writers != self)
        return false;
    if (*readers == self || *readers == IN_EACH_BYTE(SEVERAL))
        return true;
    if (*readers != IN_EACH_BYTE(*readers & 0xff))
        return false;
    *readers = *readers == NOBODY ? self : IN_EACH_BYTE(SEVERAL);
    return true;
}

INLINE bool pass_write(unaligned_word *writers, const unaligned_word *readers, uint32_t self,
                       bool changes)
{
    if ((*readers != NOBODY && *readers != self) ||
        (*writers & ~IN_EACH_BYTE(EARLIER) && *writers != self))
        return false;
    if (changes || *writers != IN_EACH_BYTE(EARLIER))
        *writers = self;
    return true;
}

INLINE bool passes(struct group *group, const struct access *access, uint32_t address,
                   const uint32_t *data, uint32_t self)
{
    if (access->bytes < 4 || access->direction == ATOMIC ||
        (uint64_t)address + access->bytes > group->kernel->shared_bytes)
        return false;
    for (uint32_t at = address; at < address + access->bytes; at += 4, data += MAX_LANES) {
        unaligned_word *writers = (unaligned_word *)(group->writers + at);
        unaligned_word *readers = (unaligned_word *)(group->readers + at);
        if (!(access->direction == LOAD
                  ? pass_read(writers, readers, self)
                  : pass_write(writers, readers, self,
                               *data != *(unaligned_word *)(group->shared + at))))
            return false;
    }
    return true;
}

STEP(shared_check)
{
    struct group *group = wave->group;
    const struct access access = step->access;
    const uint32_t *addresses = at(wave, step->src[0]), *data = at(wave, step->src[2]);
    uint32_t self = IN_EACH_BYTE(FIRST_WAVE + wave->index), offset = (uint32_t)step->value;

    group->shared_touched = true;
    FOR_LANES_IN (active_lanes(wave), lane)
        if (!passes(group, &access, addresses[lane] + offset, data + lane, self))
            shared_check_lane(wave, step, lane, addresses[lane] + offset);
    return proceed(wave, step);
}
