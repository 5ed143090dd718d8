/* Races in shared memory. Two bytes shadow each byte: which wave has written it since the last
 * barrier and how, and which has read it. */
#include "check/races/collision.h"
#include "report/finding.h"

/* A mark's low bits say who. */
enum {
    NOBODY = 0,
    SEVERAL = 1,
    FIRST_WAVE = 2,
    WHO = 0x3f,
};

/* A writer's high bits say how. Each kind races with more than the one before. */
enum kind {
    /* A loop of these starts with a plain read, whose value may be stale with no harm. */
    COMPARE = 0x00,
    UPDATE = 0x40, /* any other atomic */
    WRITE = 0x80,
    SAME_WRITES = 0xc0, /* several waves wrote one value, and this wave last */
    HOW = 0xc0,
    READ = 0x100, /* never in a mark */
};

/* A wave takes a lock by a compare-and-swap, and gives it back by restoring what it found. */
struct lock_use {
    uint32_t address, free_value;
    bool has_tried, has_released;
    uint32_t follows; /* a bit for each wave from which it has taken a lock over */
};

struct shadow {
    uint8_t writers[MAX_SHARED_BYTES], readers[MAX_SHARED_BYTES];
    /* For each dword, where a report finds the other side: see origin_of. */
    uint32_t write_origins[MAX_SHARED_BYTES / 4], read_origins[MAX_SHARED_BYTES / 4];
    uint32_t marked_bytes; /* all marks lie below */
    bool has_locks;
    struct lock_use locks[MAX_GROUP_WAVES];
};

struct touch {
    struct shadow *shadow;
    const struct wave *wave;
    const struct access *access;
    uint8_t self;
    uint32_t origin; /* of lane 0 */
};

enum {
    THREAD_BITS = 10,
};

static uint32_t origin_of(const struct wave *wave, uint64_t pc)
{
    return (uint32_t)(pc - wave->group->kernel->entry) / 4 << THREAD_BITS |
           wave->index * wave->lanes;
}

static struct site site_of_origin(const struct group *group, uint32_t origin)
{
    int64_t words = (int32_t)origin >> THREAD_BITS;
    return site_of_thread(group, bit_field(origin, 0, THREAD_BITS),
                          group->kernel->entry + (uint64_t)(4 * words));
}

static void forget_marks(void *state, const struct group *group)
{
    struct shadow *shadow = state;
    (void)group;
    memset(shadow->writers, NOBODY, shadow->marked_bytes);
    memset(shadow->readers, NOBODY, shadow->marked_bytes);
    if (shadow->has_locks)
        memset(shadow->locks, 0, sizeof shadow->locks);
    shadow->marked_bytes = 0;
    shadow->has_locks = false;
}

/* The rules, for one byte. They have no branches, so that a loop over many bytes vectorises. */

INLINE bool is_other(uint8_t mark, uint8_t self)
{
    return ((mark & WHO) != NOBODY) & ((mark & WHO) != self);
}

INLINE bool meets_writer(enum kind kind, uint8_t writer, uint8_t self)
{
    uint8_t tolerated_below = kind == READ ? UPDATE : kind == WRITE ? COMPARE : WRITE;
    return (is_other(writer, self) & (writer >= tolerated_below)) |
           ((kind != READ) & (writer >= SAME_WRITES));
}

INLINE bool meets_reader(enum kind kind, uint8_t reader, uint8_t self)
{
    return (kind == WRITE || kind == UPDATE) & is_other(reader, self);
}

/* A wave that reads back its own write needs no second mark, and may share it with waves that write
 * the same. */
INLINE uint8_t marked_reader(uint8_t reader, uint8_t writer, uint8_t self)
{
    uint8_t joined = is_other(reader, self) ? SEVERAL : self;
    return (writer >= WRITE) & ((writer & WHO) == self) ? reader : joined;
}

INLINE uint8_t marked_writer(enum kind kind, uint8_t writer, uint8_t self)
{
    return (uint8_t)MAX(writer & HOW, (int)kind) | (is_other(writer, self) ? SEVERAL : self);
}

/* Marks the bytes of neighbouring lanes, unless one of them meets another wave. */
INLINE bool mark_if_alone(const struct touch *touch, enum kind kind, uint32_t address,
                          uint32_t size, uint32_t origin, unsigned words_per_lane_log)
{
    struct shadow *shadow = touch->shadow;
    uint8_t *restrict writers = shadow->writers + address, *restrict readers =
                                                               shadow->readers + address;
    uint8_t self = touch->self, meets = 0, changes = 0;
    for (size_t i = 0; i < size; i++) {
        meets |= meets_writer(kind, writers[i], self) | meets_reader(kind, readers[i], self);
        changes |= (readers[i] == NOBODY);
    }
    if (meets)
        return false;

    for (size_t i = 0; i < size; i++) {
        if (kind == READ)
            readers[i] = marked_reader(readers[i], writers[i], self);
        else
            writers[i] = marked_writer(kind, writers[i], self);
    }
    /* The first reader is the one to keep, since a later one may be the wave that goes on to write.
     */
    if (kind != READ || changes) {
        uint32_t *origins =
            (kind == READ ? shadow->read_origins : shadow->write_origins) + address / 4;
        for (uint32_t i = 0; i < howmany(size, 4); i++)
            origins[i] = origin + (i >> words_per_lane_log);
    }
    return true;
}

static void report_race(const struct touch *touch, uint64_t lane, uint32_t address, bool was_read)
{
    const struct access *access = touch->access;
    const struct group *group = touch->wave->group;
    const struct shadow *shadow = touch->shadow;
    unsigned who = (was_read ? shadow->readers : shadow->writers)[address] & WHO;
    struct site other = site_of_origin(
        group, (was_read ? shadow->read_origins : shadow->write_origins)[address / 4]);
    char name[16] = "another wave";
    if (who >= FIRST_WAVE && who != touch->self)
        snprintf(name, sizeof name, "wave %u", who - FIRST_WAVE);

    report_finding(
        &(struct finding){.check = CHECK_RACES,
                          .site = SITE(touch->wave, access->pc, (int)lane),
                          .other_site = other.wave != touch->wave->index ? &other : NULL,
                          .other_role = was_read ? "read" : "written",
                          .has_address = true,
                          .space = SHARED,
                          .address = address,
                          .cure = "put __syncthreads() between the two, or use atomics for both"},
        "race: %s of %u bytes at offset %u of %u bytes of shared memory\n    which %s %s with no barrier between",
        access_verb(access->type), access->bytes, access->low[lane], group->kernel->shared_bytes,
        name, was_read ? "read" : "wrote");
}

static bool follows_by_lock(const struct touch *touch, uint8_t mark)
{
    uint32_t follows = touch->shadow->locks[touch->wave->index].follows;
    return (mark & WHO) >= FIRST_WAVE ? follows >> ((mark & WHO) - FIRST_WAVE) & 1 : follows != 0;
}

/* For a lane that has met another wave: sees byte by byte whether there is an excuse. */
static void settle_lane(const struct touch *touch, enum kind kind, uint64_t lane)
{
    const struct access *access = touch->access;
    struct shadow *shadow = touch->shadow;
    uint32_t first = access->low[lane];
    bool is_same =
        kind == WRITE && !store_changes(access, lane, touch->wave->group->shared + first);
    bool is_reported = false;
    for (uint32_t address = first; address < first + access->bytes; address++) {
        uint8_t *writer = &shadow->writers[address], *reader = &shadow->readers[address];
        bool agrees = is_same && *writer >= WRITE && meets_writer(kind, *writer, touch->self);
        bool with_writer = meets_writer(kind, *writer, touch->self),
             with_reader = meets_reader(kind, *reader, touch->self);
        bool races_reader = with_reader && !follows_by_lock(touch, *reader);
        if (!is_reported &&
            (races_reader || (with_writer && !agrees && !follows_by_lock(touch, *writer)))) {
            report_race(touch, lane, address, races_reader);
            is_reported = true;
        }
        *writer = with_writer ? NOBODY : *writer;
        *reader = with_reader ? NOBODY : *reader;
        /* The origin stays that of the earlier wave. */
        if (agrees)
            *writer = SAME_WRITES | touch->self;
        else
            mark_if_alone(touch, kind, address, 1, touch->origin + (uint32_t)lane, 0);
    }
}

INLINE void mark_lanes(const struct touch *touch, enum kind kind, uint64_t lanes, uint32_t bytes)
{
    const uint32_t *addresses = touch->access->low;
    uint32_t limit = touch->wave->group->kernel->shared_bytes;
    for (size_t first = 0; first < touch->wave->lanes; first += RUN) {
        const uint32_t *run = addresses + first;
        uint32_t stride = run[1] - run[0], origin = touch->origin + (uint32_t)first;
        if (!has_whole_run(lanes, first) ||
            (stride != 0 && (stride != bytes || bytes % 4 != 0 || bytes == 12)) ||
            (uint64_t)run[RUN - 1] + bytes > limit || !is_evenly_spaced(run, NULL, false, stride))
            continue;
        if (stride ? mark_if_alone(touch, kind, *run, RUN * bytes, origin,
                                   (unsigned)__builtin_ctz(bytes | 64) - 2)
                   : mark_if_alone(touch, kind, *run, bytes, origin, 2))
            lanes &= ~(WHOLE_RUN << first);
    }
    FOR_LANES_IN (lanes, lane)
        if ((uint64_t)addresses[lane] + bytes <= limit &&
            !mark_if_alone(touch, kind, addresses[lane], bytes, touch->origin + (uint32_t)lane, 2))
            settle_lane(touch, kind, lane);
}

/* The common sizes get loops of a fixed length. */
INLINE void mark_by_size(const struct touch *touch, enum kind kind, uint64_t lanes)
{
    uint32_t bytes = touch->access->bytes;
    if (bytes == 4)
        mark_lanes(touch, kind, lanes, 4);
    else if (bytes == 16)
        mark_lanes(touch, kind, lanes, 16);
    else
        mark_lanes(touch, kind, lanes, bytes);
}

VECTORISED static void mark(const struct touch *touch, enum kind kind, uint64_t lanes)
{
    if (kind == READ)
        mark_by_size(touch, READ, lanes);
    else if (kind == WRITE)
        mark_by_size(touch, WRITE, lanes);
    else
        mark_lanes(touch, kind, lanes, touch->access->bytes);
}

static const uint8_t *memory_of_lane(const struct touch *touch, uint64_t lane)
{
    const struct group *group = touch->wave->group;
    uint64_t address = touch->access->low[lane];
    return address + touch->access->bytes <= group->kernel->shared_bytes ? group->shared + address
                                                                         : NULL;
}

static void try_lock(const struct touch *touch)
{
    uint64_t lane = (uint64_t)__builtin_ctzll(touch->access->lanes);
    struct lock_use *locks = touch->shadow->locks, *own = &locks[touch->wave->index];
    const uint8_t *memory = memory_of_lane(touch, lane);
    if (!memory || touch->access->bytes != 4)
        return;
    touch->shadow->has_locks = own->has_tried = true;
    own->address = touch->access->low[lane];
    memcpy(&own->free_value, memory, 4);
    for (unsigned wave = 0; wave < MAX_GROUP_WAVES; wave++)
        if (locks[wave].has_released && locks[wave].address == own->address)
            own->follows |= 1U << wave | locks[wave].follows;
}

static bool releases_lock(const struct touch *touch)
{
    const struct access *access = touch->access;
    uint64_t lane = (uint64_t)__builtin_ctzll(access->lanes);
    struct lock_use *own = &touch->shadow->locks[touch->wave->index];
    bool releases = own->has_tried && access->bytes == 4 && access->low[lane] == own->address &&
                    access->data[lane] == own->free_value &&
                    store_changes(access, lane, memory_of_lane(touch, lane));
    own->has_released |= releases;
    return releases;
}

static enum kind kind_of(const struct touch *touch)
{
    const struct access_type *type = touch->access->type;
    if (type->direction == LOAD)
        return READ;
    if (type->direction == ATOMIC && type->atomic_kind == ATOMIC_COMPARE) {
        try_lock(touch);
        return COMPARE;
    }
    bool replaces = type->direction == STORE || type->atomic_kind == ATOMIC_EXCHANGE;
    if (replaces && touch->shadow->has_locks && releases_lock(touch))
        return COMPARE;
    return type->direction == STORE ? WRITE : UPDATE;
}

static void check_lanes_of_store(const struct touch *touch)
{
    int lane = check_colliding_lanes(touch->wave, touch->access);
    const uint8_t *memory = lane >= 0 ? memory_of_lane(touch, (uint64_t)lane) : NULL;
    if (memory && touch->shadow->readers[touch->access->low[lane]] == touch->self &&
        store_changes(touch->access, (uint64_t)lane, memory))
        report_lost_update(touch->wave, touch->access, lane);
}

static void check_access(void *state, struct wave *wave, const struct access *access)
{
    struct touch touch = {state, wave, access, (uint8_t)(FIRST_WAVE + wave->index),
                          origin_of(wave, access->pc)};
    enum kind kind = kind_of(&touch);
    touch.shadow->marked_bytes = wave->group->kernel->shared_bytes;
    if (kind == WRITE)
        check_lanes_of_store(&touch);
    mark(&touch, kind, access->lanes);
}

static bool is_wanted(void)
{
    return checks_for(CHECK_RACES);
}

OBSERVER = {
    .is_wanted = is_wanted,
    .state_bytes = sizeof(struct shadow),
    .group_start = forget_marks,
    .barrier = forget_marks,
    .access = check_access,
    .spaces = 1 << SHARED,
};
