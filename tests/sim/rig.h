/* Runs machine code on one wave of the simulator, in the test's own process. */
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Indexes of rig_registers.s, after s0 to s105. */
enum {
    RIG_VCC = 106,
    RIG_TTMP = 108,
    RIG_M0 = 124,
    RIG_EXEC = 126,
    RIG_FLAT_SCRATCH = 128,
    RIG_SCALARS = 130,
};

/* Fields of the hardware's MODE register. */
enum {
    RIG_ROUND_SINGLE_SHIFT = 0,
    RIG_ROUND_DOUBLE_SHIFT = 2, /* and half */
    RIG_DENORMAL_SINGLE_SHIFT = 4,
    RIG_DENORMAL_DOUBLE_SHIFT = 6, /* and half */
    RIG_KEEP_DENORMALS = 0xf0,
    RIG_DX10_CLAMP = 1 << 8,
    RIG_IEEE = 1 << 9,
};

enum {
    RIG_VECTORS = 32,
    RIG_MAX_LANES = 64,
    RIG_CODE_ADDRESS = 0x10000000,
    RIG_DATA_ADDRESS = 0x20000000,
    RIG_DATA_BYTES = 0x10000,
    RIG_MAX_SHARED_BYTES = 0x10000,
    RIG_MAX_PRIVATE_BYTES = 256,
    RIG_LONGEST_INSTRUCTION = 5, /* in words */
};

struct rig_registers {
    uint32_t s[RIG_SCALARS]; /* with 32 lanes, the high word of EXEC must be 0 */
    uint32_t scc, mode;
    uint32_t v[RIG_VECTORS][RIG_MAX_LANES], a[RIG_VECTORS][RIG_MAX_LANES];
};

extern struct rig {
    /* Set by rig_select. */
    char target[12]; /* without features */
    unsigned major, minor, stepping, lanes;
    bool sramecc;   /* unless turned off, and whether the target has it or not */
    uint8_t *data;  /* RIG_DATA_BYTES at RIG_DATA_ADDRESS, between pages that crash the test */
    uint32_t *code; /* what rig_load has put at RIG_CODE_ADDRESS */

    /* Set by the test, and reset by rig_select. Memory is copied in and out at each run. */
    bool check, stats; /* for a test that links the checkers; set them before rig_load */
    bool locks_quads;  /* likewise: as on a host that cannot move 16 bytes at once */
    uint32_t shared_bytes, private_bytes;
    uint8_t shared[RIG_MAX_SHARED_BYTES];
    uint8_t private_memory[RIG_MAX_LANES][RIG_MAX_PRIVATE_BYTES];

    char report[1024]; /* the last that the simulator would have printed */
} rig;

/* Takes a target such as "gfx90a:sramecc-". False if LLVM does not know it, or it has no waves of
 * that size. */
bool rig_select(const char *target, unsigned lanes);

/* Puts code at RIG_CODE_ADDRESS, followed by s_endpgm. */
void rig_load(const uint32_t *words, size_t count);

/* Runs the loaded code from these registers, and leaves in them what the wave ended with. Returns
 * NULL if it reached s_endpgm, and else why not, as the simulator would print it. */
const char *rig_run(struct rig_registers *registers);

/* The text of an instruction, until the next call. NULL if the words are none. */
const char *rig_disassemble(const uint32_t words[RIG_LONGEST_INSTRUCTION]);
/* Whether the simulator has a meaning for the mnemonic, even if it refuses these operands. */
bool rig_knows(const uint32_t words[RIG_LONGEST_INSTRUCTION]);

/* If set before rig_load, it is told the text of each loaded instruction that a wave then reaches.
 */
extern void (*rig_on_execution)(const char *text);

static inline uint64_t rig_pair(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

static inline void rig_set_pair(uint32_t *words, uint64_t value)
{
    words[0] = (uint32_t)value;
    words[1] = (uint32_t)(value >> 32);
}

static inline uint64_t rig_all_lanes(void)
{
    return rig.lanes == RIG_MAX_LANES ? UINT64_MAX : UINT32_MAX;
}

#endif
