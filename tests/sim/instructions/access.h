/* A plain model of what one lane's load, store or atomic does, and the cases built on it. */
#ifndef TEST_ACCESS_H
#define TEST_ACCESS_H

#include "family.h"

/* The base addresses that the driver reports for flat pointers into these spaces. */
#define FLAT_SHARED UINT64_C(0x1000000000000)
#define FLAT_PRIVATE UINT64_C(0x2000000000000)

/* Cases use the end of the rig's data, so that an access which goes too far is a fault. */
enum {
    AREA_BYTES = 4096,
    AREA_START = RIG_DATA_BYTES - AREA_BYTES,
    AREA_ADDRESS = RIG_DATA_ADDRESS + AREA_START,
};

enum area {
    IN_GLOBAL,
    IN_SHARED,
    IN_PRIVATE,
};

/* All that a memory instruction may change. */
struct state {
    struct rig_registers registers;
    uint8_t global[AREA_BYTES], shared[AREA_BYTES];
    uint8_t private_memory[RIG_MAX_LANES][RIG_MAX_PRIVATE_BYTES];
};

void fill_state(struct state *state);
/* Like expect_run, and memory must match too. The note goes into a failure's message. */
bool expect_state(const struct snippet *snippet, const struct state *before,
                  const struct state *after, const char *note);

/* Where a lane's access lands. Of its bytes, only the first `in_range` exist. */
struct location {
    enum area area;
    uint32_t offset, in_range;
};

/* Fails unless the checkers were shown just these accesses. See watch_accesses. */
void expect_shown(const struct snippet *snippet, uint64_t lanes, const struct location *locations);

uint8_t *bytes_at(struct state *state, unsigned lane, struct location location);

enum effect {
    LOADS,
    STORES,
    UPDATES,
};

enum half {
    WHOLE,
    LOW_HALF,
    HIGH_HALF,
};

struct atomic_inputs {
    uint64_t old, data, second;
    unsigned bytes;
};

/* Names are given for before gfx11, for gfx11 and for gfx12. One that is left out is the same as
 * the one before it, and "" means that there is none. */
struct memory_operation {
    const char *names[3], *shared_names[3];
    uint64_t (*update)(struct atomic_inputs in);
    enum effect effect;
    unsigned bytes;
    enum half half;
    char type; /* u, i, or for an atomic also f (float of that width) or h (two halves) */
    bool has_second;
};

extern const struct memory_operation memory_operations[];
extern const size_t memory_operation_count;

/* On the rig's target. NULL if it has none. */
const char *operation_name(const struct memory_operation *operation, bool is_shared);
/* Not every target has every atomic both with and without a result. */
bool atomic_has_form(const struct memory_operation *operation, bool is_shared, bool returns);
/* A value that is likely to matter to an atomic. */
uint64_t atomic_operand(const struct memory_operation *operation);

/* The first of the registers that hold each operand. */
struct operand_rows {
    uint32_t (*result)[RIG_MAX_LANES]; /* NULL for none */
    uint32_t (*data)[RIG_MAX_LANES], (*second)[RIG_MAX_LANES];
};

void model_access(struct state *state, const struct memory_operation *operation,
                  struct operand_rows rows, unsigned lane, struct location location);

/* One instruction under test. Its address is in v2 and v3, and in scalars from s4 on. */
struct access_case {
    const struct memory_operation *operation;
    const struct addressing *addressing;
    int32_t offset;
    bool returns, uses_accumulators;
    unsigned result;
};

enum {
    ADDRESS_VECTOR = 2,
    ADDRESS_SCALAR = 4,
};

/* A way to address memory. */
struct addressing {
    const char *prefix;
    const char *before_data, *after_data; /* the operands that make up the address */
    int32_t lowest_offset, highest_offset;
    uint32_t first_byte, end_byte; /* of the area that lanes may be sent to */
    bool has_atomics;
    /* Sets registers so that lanes land at their locations, or as near as this way allows, and
     * completes the locations. */
    void (*aim)(const struct access_case *access, struct rig_registers *registers,
                struct location *locations);
};

/* Tries each operation in each of these ways, with lanes in many patterns. */
void test_accesses(const struct addressing *ways, size_t count);

#endif
