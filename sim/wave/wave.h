/* The state of one wave: the 32 or 64 threads that execute each instruction together. */
#ifndef SIM_WAVE_H
#define SIM_WAVE_H

#include "wave/group.h"

enum {
    TEMPORARY_ROWS = 64,
    TURN_LENGTH = 4096, /* backward jumps before the next wave gets its turn */
    CALLS_FOLLOWED = 32,
    /* The scalar registers that LLVM's calling convention sets aside */
    STACK_POINTER = 32,
    FRAME_POINTER = 33,
};

enum wave_state {
    WAVE_READY,
    WAVE_POLLING,
    WAVE_AT_BARRIER,
    WAVE_ENDED,
};

/* Where a wave is in a barrier that has two halves. */
enum barrier_phase {
    BEFORE_BARRIER,
    BARRIER_SIGNALLED,
    BARRIER_COMPLETE, /* all waves have signalled, so this one's wait will end at once */
};

/* Code has no tables by which to unwind its stack, so calls are noted for reports. */
struct call {
    uint64_t return_address;
    uint32_t frame_pointer; /* the caller's */
};

struct wave {
    unsigned lanes, index; /* first, so that no register has the place 0, which means none */
    enum wave_state state;
    int turn_left;
    uint32_t private_capacity;
    bool polls;       /* in this turn it has done what a wave does that waits for another */
    bool awaits_host; /* it has interrupted the host, as printf does, and wants an answer */
    const struct step *resume;
    struct group *group;
    struct worker *worker;
    struct wave *next_spare;
    row *private_memory; /* a row for each dword, like registers */
    _Alignas(64) uint32_t s[SCALAR_SLOTS];
    uint32_t grid_barrier_round;
    enum barrier_phase barrier_phase;
    uint64_t interrupt_time;
    uint64_t shown_until; /* the end of the last stretch that observers were told of */
    bool has_left_stretch;
    unsigned call_depth;
    struct call calls[CALLS_FOLLOWED];          /* outermost first */
    _Alignas(64) row temporary[TEMPORARY_ROWS]; /* values between the steps of one instruction */
    row v[VECTOR_REGISTERS + WIDEST_OPERAND];
};

/* Where a stack pointer or a frame pointer points in each thread's private memory. */
static inline uint32_t private_offset(const struct wave *wave, uint32_t pointer)
{
    return wave->group->kernel->stack_counts_lanes ? pointer / wave->lanes : pointer;
}

#endif
