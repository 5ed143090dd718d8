/* How a wave's registers are numbered. */
#ifndef SIM_REGISTERS_H
#define SIM_REGISTERS_H

#include "common/util.h"

enum {
    HALF_WAVE = 32,
    MAX_LANES = 64,
    VECTOR_REGISTERS = 512, /* v0 to v255, then a0 to a255 */
    WIDEST_OPERAND = 16,    /* in registers */
};

/* One vector register: a word for each lane. */
typedef uint32_t row[MAX_LANES];

/* Scalar registers. Up to EXEC they are numbered as in the instruction encoding. */
enum {
    SLOT_VCC = 106,
    SLOT_TTMP = 108,
    SLOT_M0 = 124,
    SLOT_EXEC = 126,
    SLOT_FLAT_SCRATCH = 128,
    SLOT_MASK = 130,       /* no GPU has this: it carries a lane mask from one step to the next */
    SLOT_SCC = 144,        /* the next stays 0, for those that read it as 64 bits */
    SLOT_SAVED_EXEC = 146, /* EXEC, while the steps of one instruction need another */
    SLOT_MODE = 148,
    SLOT_DISCARD = 150, /* takes results that go nowhere */
    SCALAR_SLOTS = SLOT_DISCARD + WIDEST_OPERAND,
};

/* SLOT_MODE holds what changes the meaning of instructions, so code is translated anew for each
 * value. Its low ten bits are those of the hardware's MODE register. */
enum {
    MODE_ROUND_SINGLE = 0, /* the first bits of two-bit fields */
    MODE_ROUND_DOUBLE = 2,
    MODE_DENORMAL_SINGLE = 4,
    MODE_DENORMAL_DOUBLE = 6,
    MODE_DX10_CLAMP = 1 << 8, /* the clamp modifier makes a NaN 0 */
    MODE_IEEE = 1 << 9,       /* signalling NaNs count, and omod does not */
    MODE_HARDWARE_BITS = 0x3ff,
    MODE_INDEXED_OPERANDS = 12, /* the first of four bits: three sources and the destination */
    MODE_WAVE32 = 1 << 16,
    MODE_FOLLOWED = 1 << 17, /* observers are shown each step */
};

struct register_set {
    uint64_t scalar[howmany(SCALAR_SLOTS, 64)];
    uint64_t vector[howmany(VECTOR_REGISTERS + WIDEST_OPERAND, 64)];
};

/* These take either member of a register_set. */

static inline void add_registers(uint64_t *set, unsigned first, unsigned count)
{
    for (unsigned index = first; index < first + count; index++)
        set[index / 64] |= UINT64_C(1) << index % 64;
}

static inline bool has_register(const uint64_t *set, unsigned index)
{
    return set[index / 64] >> index % 64 & 1;
}

#endif
