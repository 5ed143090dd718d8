/* Notes what the simulator shows its checkers of each lane's access. */
#ifndef TEST_ACCESS_WATCH_H
#define TEST_ACCESS_WATCH_H

#include "../rig.h"

struct shown_access {
    unsigned times;
    bool is_shared, is_private;
    unsigned bytes;
    uint64_t address;
};

/* Takes effect at the next rig_load. */
void watch_accesses(bool on);

/* What was shown since the last call for this lane. */
struct shown_access take_shown_access(unsigned lane);

#endif
