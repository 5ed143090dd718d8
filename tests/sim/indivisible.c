/* On a host that cannot move 16 bytes at once, the simulator takes a lock. Few hosts that run the
 * tests are such, so this calls that way directly, from two threads. */
#include "isa/indivisible.h"

#include <pthread.h>

#include "tap.h"

enum {
    ENOUGH_CHANGES = 20000,
    MOST_READS = 20000000,
};

static quad cell;
static atomic_bool should_stop;

static void *keep_writing(void *unused)
{
    for (uint32_t i = 0; !should_stop; i++)
        write_quad(&cell, (quad){i, i + 1, i + 2, i + 3});
    return unused;
}

int main(void)
{
    host_moves_quads_whole = false;
    write_quad(&cell, (quad){0, 1, 2, 3});
    pthread_t writer;
    if (pthread_create(&writer, NULL, keep_writing, NULL) != 0)
        return STATUS_FAILED;
    unsigned torn = 0, changes = 0;
    for (uint32_t reads = 0, previous = 0; reads < MOST_READS && changes < ENOUGH_CHANGES;
         reads++) {
        quad value = read_quad(&cell);
        for (uint32_t word = 1; word < 4; word++)
            torn += value[word] != value[0] + word;
        changes += value[0] != previous;
        previous = value[0];
    }
    should_stop = true;
    pthread_join(writer, NULL);

    const char *name = "16 bytes moved under a lock never tear";
    if (torn || changes > 1)
        tap_result(torn == 0, name);
    else
        tap_skip(name, "the two threads never took turns");
    tap_plan();
    return torn ? STATUS_FAILED : STATUS_PASSED;
}
