/* Runs random instruction words in this process. Each may fault or be refused, but none may crash
 * the simulator or change memory outside its buffer, and each must declare truly which registers it
 * reads and writes. Usage: random-code.test [ROUNDS [SEED]] */
#include <stdio.h>
#include <stdlib.h>

#include "common/util.h"
#include "random.h"
#include "rig.h"
#include "wave/observer.h"

static uint64_t state;
static uint32_t words[2];
static struct register_set reads, writes;
static unsigned long false_declarations;

static void collect_effects(void *unused, struct wave *wave, const struct effects *effects)
{
    (void)unused, (void)wave;
    for (size_t i = 0; i < LENGTH(reads.scalar); i++) {
        reads.scalar[i] |= effects->reads.scalar[i];
        writes.scalar[i] |= effects->writes.scalar[i];
    }
    for (size_t i = 0; i < LENGTH(reads.vector); i++) {
        reads.vector[i] |= effects->reads.vector[i];
        writes.vector[i] |= effects->writes.vector[i];
    }
}

static bool always(void)
{
    return true;
}

OBSERVER = {.is_wanted = always, .instruction = collect_effects};

/* Pairs of such words are often addresses at the buffer's edges. */
static uint32_t likely_word(unsigned index)
{
    uint32_t bits = (uint32_t)random_next(&state);
    switch (random_below(&state, 8)) {
    case 0:
        return bits;
    case 1:
        return bits % 2048;
    default:
        return index % 2 ? 0 : RIG_DATA_ADDRESS + (bits & RIG_DATA_BYTES) + bits % 64 - 32;
    }
}

/* Few bits set mean low registers and plain modifiers. */
static uint32_t sparse_word(void)
{
    uint64_t bits = random_next(&state);
    return (uint32_t)(bits & bits >> 32);
}

static void load_random_code(void)
{
    words[0] = (uint32_t)random_next(&state) << 16 | (sparse_word() & 0xffff);
    words[0] |= random_below(&state, 2) << 31;
    words[1] = sparse_word() & (uint32_t)random_next(&state);
    rig_load(words, random_below(&state, 4) ? 2 : 1);
}

static void seed_registers(struct rig_registers *registers)
{
    for (unsigned i = 0; i < RIG_VECTORS; i++) {
        uint32_t first = likely_word(i), stride = i % 2 ? 0 : 4 * random_below(&state, 3);
        for (unsigned lane = 0; lane < RIG_MAX_LANES; lane++)
            registers->v[i][lane] = first + stride * lane;
        registers->s[i] = likely_word(i);
    }
    registers->s[RIG_M0] = random_below(&state, 8);
    registers->s[RIG_EXEC + 1] = 0;
    rig_set_pair(&registers->s[RIG_EXEC], rig_all_lanes());
    registers->mode = random_below(&state, rig.major < 12 ? 2 * RIG_IEEE : RIG_DX10_CLAMP);
}

static bool ends_from_same_memory(struct rig_registers *registers)
{
    /* Only the edges of the buffer are likely to be touched. */
    for (unsigned i = 0; i < rig.shared_bytes; i++)
        rig.shared[i] = rig.data[i] = rig.data[RIG_DATA_BYTES - 1 - i] = (uint8_t)(i * 7);
    memset(rig.private_memory, 1, sizeof rig.private_memory);
    return !rig_run(registers);
}

/* A register of the rig, and how the effects name it. */
struct tracked {
    size_t offset, words;
    uint32_t used_bits;
    bool is_read, is_written;
};

static struct tracked tracked_register(unsigned index)
{
    if (index <= RIG_SCALARS) {
        unsigned slot = index < RIG_SCALARS ? index : SLOT_SCC;
        bool must_be_zero = index == RIG_EXEC + 1 && rig.lanes == 32;
        return (struct tracked){index, 1,
                                must_be_zero       ? 0
                                : slot == SLOT_SCC ? 1
                                                   : UINT32_MAX,
                                has_register(reads.scalar, slot),
                                has_register(writes.scalar, slot)};
    }
    index -= RIG_SCALARS + 1;
    unsigned number = index % RIG_VECTORS + index / RIG_VECTORS * 256;
    return (struct tracked){offsetof(struct rig_registers, v) / 4 + index * RIG_MAX_LANES,
                            rig.lanes, UINT32_MAX, has_register(reads.vector, number),
                            has_register(writes.vector, number)};
}

/* Not if it reads a clock, or changes a register or a byte of memory that is not reset. */
static bool is_repeatable(const struct rig_registers *before, const struct rig_registers *after)
{
    bool may_read_cycles = words[0] >> 28 == 0xb && (words[0] & 63) >= 29 && (words[0] & 63) <= 30;
    for (unsigned number = 0; number < VECTOR_REGISTERS; number++)
        if (number % 256 >= RIG_VECTORS && has_register(reads.vector, number) &&
            has_register(writes.vector, number))
            return false;
    struct rig_registers again = *before;
    return !may_read_cycles && ends_from_same_memory(&again) &&
           memcmp(&again, after, sizeof again) == 0;
}

/* Runs the code again with every register inverted that it claims not to read. Each bit must then
 * come out the same, or be left alone both times. */
static void check_declaration(const struct rig_registers *before, const struct rig_registers *after)
{
    enum {
        TRACKED = RIG_SCALARS + 1 + 2 * RIG_VECTORS
    };
    struct rig_registers other = *before;
    const uint32_t *old = (const uint32_t *)before, *result = (const uint32_t *)after;
    uint32_t *other_result = (uint32_t *)&other;
    for (unsigned index = 0; index < TRACKED; index++) {
        struct tracked each = tracked_register(index);
        for (size_t i = each.offset; i < each.offset + each.words && !each.is_read; i++)
            other_result[i] ^= each.used_bits;
    }

    bool is_true = ends_from_same_memory(&other);
    for (unsigned index = 0; index < TRACKED; index++) {
        struct tracked each = tracked_register(index);
        for (size_t i = each.offset; i < each.offset + each.words; i++) {
            uint32_t changed = result[i] ^ old[i], differs = result[i] ^ other_result[i];
            is_true &=
                (each.is_written || !changed) && !(differs & (each.is_read ? UINT32_MAX : changed));
        }
    }
    if (!is_true && is_repeatable(before, after)) {
        printf("# with %u lanes, %#x %#x uses registers that it does not declare\n", rig.lanes,
               words[0], words[1]);
        false_declarations++;
    }
}

static bool runs_to_its_end(const char *target)
{
    static struct rig_registers registers;
    rig_select(target, rig.major >= 10 && random_below(&state, 2) ? 32 : 64);
    rig.shared_bytes = 1024;
    rig.private_bytes = 64;
    rig.check = random_below(&state, 2);
    rig.stats = random_below(&state, 2);
    seed_registers(&registers);
    load_random_code();
    reads = writes = (struct register_set){0};
    struct rig_registers after = registers;
    if (!ends_from_same_memory(&after))
        return false;
    check_declaration(&registers, &after);
    return true;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"gfx803",  "gfx90a",  "gfx942",
                                        "gfx1030", "gfx1100", "gfx1201"};
    unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 4000;
    state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;

    int failures = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("1..%zu\n", LENGTH(names));
    for (size_t i = 0; i < LENGTH(names); i++) {
        if (!rig_select(names[i], 64)) {
            printf("ok %zu - %s # SKIP this LLVM does not know it\n", i + 1, names[i]);
            continue;
        }
        unsigned long finished = 0;
        for (unsigned long round = 0; round < rounds; round++)
            finished += runs_to_its_end(names[i]);
        /* If all or none ended, the words tested nothing. */
        bool passed = finished > rounds / 10 && finished < rounds && !false_declarations;
        false_declarations = 0;
        failures += !passed;
        printf("%s %zu - on %s, %lu of %lu random programs end and the rest stop cleanly\n",
               passed ? "ok" : "not ok", i + 1, names[i], finished, rounds);
    }
    return failures > 0;
}
