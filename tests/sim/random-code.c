/* Runs random instruction words in this process. Each may fault or be refused, but none may crash
 * the simulator or change memory outside its buffer. Usage: random-code.test [ROUNDS [SEED]] */
#include <stdio.h>
#include <stdlib.h>

#include "common/util.h"
#include "random.h"
#include "rig.h"

static uint64_t state;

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
    uint32_t words[2];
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
    rig_set_pair(&registers->s[RIG_EXEC], rig_all_lanes());
    registers->mode = RIG_KEEP_DENORMALS | RIG_DX10_CLAMP | RIG_IEEE;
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
    return !rig_run(&registers);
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
        bool passed = finished > rounds / 10 && finished < rounds;
        failures += !passed;
        printf("%s %zu - on %s, %lu of %lu random programs end and the rest stop cleanly\n",
               passed ? "ok" : "not ok", i + 1, names[i], finished, rounds);
    }
    return failures > 0;
}
