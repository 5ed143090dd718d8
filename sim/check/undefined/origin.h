/* Where an undefined value came from, and the reports that say so. */
#ifndef SIM_UNDEFINED_ORIGIN_H
#define SIM_UNDEFINED_ORIGIN_H

#include "report/site.h"
#include "wave/access.h"

/* A read of memory that nothing has written, or a shuffle. */
struct origin {
    struct site site;
    struct site store; /* that left the value in global memory; its pc is 0 if none has */
    uint64_t address;
    enum space space;
    unsigned bytes;   /* 0 for a shuffle */
    bool is_harmless; /* the runtime is copying it, and it is no result of the program's */
};

/* The origins that a group has met, one for each instruction. */
struct origins {
    struct origin *each;
    unsigned count, capacity;
};

/* An origin, small enough to go with each word. */
struct tag {
    uint32_t address; /* the low word */
    uint16_t number;  /* among the group's origins, from 1; 0 for none */
    uint16_t thread : 15;
    bool is_computed : 1; /* and not just moved, as padding is */
};

/* What is undefined in a word. */
struct taint {
    uint32_t bits;
    struct tag tag;
};

enum use {
    USE_ADDRESS,
    USE_BRANCH,
    USE_HOST_MEMORY,
    USE_COPY_TO_HOST,
};

/* Finds the origin of the same instructions, or adds this one. */
uint16_t origin_number(struct origins *origins, const struct origin *origin);
struct origin origin_of_tag(const struct origins *origins, const struct group *group,
                            struct tag tag);

void report_use(enum use use, const struct site *site, const struct origin *origin);

#endif
