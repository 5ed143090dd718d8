/* What an instruction does, as far as a checker needs to know without running it. */
#ifndef SIM_EFFECTS_H
#define SIM_EFFECTS_H

#include "wave/access.h"

/* A GPU does not wait for memory by itself. It counts the accesses under way, and the code waits
 * until a counter has fallen far enough. */
enum counter {
    COUNTER_LOADS,  /* vmcnt or loadcnt; also stores, without STORE_COUNTER */
    COUNTER_STORES, /* vscnt or storecnt */
    COUNTER_SHARED, /* lgkmcnt or dscnt; also scalar loads, without SCALAR_COUNTER */
    COUNTER_SCALAR, /* kmcnt */
    COUNTERS,
};

enum control {
    CONTROL_NONE,
    CONTROL_BRANCH,
    CONTROL_CALL,    /* or a return */
    CONTROL_BARRIER, /* the wave arrives at one */
};

struct effects {
    uint64_t pc, next_pc;
    enum control control;
    /* Of a call or a return: the first of the pair that says where to, or -1 if none does. */
    int16_t target_register;
    bool returns_here;
    /* EXEC, VCC, SCC and M0 are among the scalars. A register of which some lanes or bits are left
     * as they were counts only as written. An index in M0 may pick any register, so all count. */
    struct register_set reads, writes;

    uint8_t counted_by;               /* a bit for each counter that counts this instruction */
    uint8_t awaited;                  /* a bit for each counter that it waits for */
    uint8_t wait_allows[COUNTERS];    /* how many accesses may then still be under way */
    uint8_t invalidates, writes_back; /* the caches up to this scope; SCOPE_WAVE for none */
    bool invalidates_scalar_cache;
    bool loads_half_register;
};

#endif
