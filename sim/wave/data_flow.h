/* How the bits of a step's result depend on its sources, for an observer that follows values from
 * register to register. */
#ifndef SIM_DATA_FLOW_H
#define SIM_DATA_FLOW_H

#include "wave/registers.h"

enum flow_rule {
    FLOW_NONE,

    FLOW_MIXED,    /* any bit of a source may change every bit of the result */
    FLOW_COPY,     /* each bit depends on the same bit of the first source */
    FLOW_BITWISE,  /* each bit depends on at most one bit of each source */
    FLOW_CARRIED,  /* a bit of a source may change one bit of the result and those above it */
    FLOW_ORDERED,  /* the result changes, if at all, between a source's least and greatest value */
    FLOW_EQUALITY, /* whether two sources are equal */

    FLOW_SHUFFLE,       /* each lane takes the second source from the lane that the first names */
    FLOW_INDEXED_READ,  /* a copy whose source is M0 registers further on */
    FLOW_INDEXED_WRITE, /* the same for its destination */

    FLOW_ACCESS,      /* to memory; the sources that count are those of its address */
    FLOW_BRANCH,      /* the first source decides it */
    FLOW_EXEC_BRANCH, /* the second source is a struct skipped_code */
    FLOW_CALL,
};

enum {
    FLOW_SOURCES = 4,
};

struct data_flow {
    uint8_t rule;
    uint8_t source_words[FLOW_SOURCES], result_words; /* 0 for none */
    uint8_t steering;      /* a bit for each source that says where the bits of others go */
    bool is_signed : 1;    /* for FLOW_ORDERED */
    bool ignores_exec : 1; /* it writes a row whole */
    bool reads_result : 1; /* what the destination held is a source too */
    bool reads_scc : 1, writes_scc : 1;
    bool jumps_if_active : 1; /* for FLOW_EXEC_BRANCH */
    bool is_repeat : 1;       /* an earlier step with the same operands has stood for it */
    bool rejoins_lanes : 1;   /* it gives EXEC back the lanes that a condition took out */
};

/* The code that a branch passes over when no lane is active. */
struct skipped_code {
    bool has_effect; /* it may store or call */
    struct register_set writes;
};

#endif
