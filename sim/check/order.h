/* The order between launches, copies and the host, kept while races are looked for.
 *
 * An operation comes after the earlier ones of its compute queue, after all that the host knew to
 * be complete when it submitted the packet, and after the signals that its queue has waited for.
 * All host threads share one clock. */
#ifndef SIM_ORDER_H
#define SIM_ORDER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_CHAINS = 64,
};

/* One launch or copy. No two have the same time, and time 0 comes before everything. */
struct operation {
    /* Below MAX_CHAINS. Not a hardware queue, which come and go, but a chain of operations each of
     * which comes after the one before. */
    uint32_t queue;
    uint64_t time;
};

/* The time of the last operation that is known of each chain. */
struct vector_clock {
    uint64_t times[MAX_CHAINS];
};

struct host_site;

struct ordering {
    struct operation self;
    struct vector_clock before;
    const struct host_site *copied_at; /* the call that asked for a copy, if that is known */
};

/* The operation that this queue is running now. Call it from a launch or copy hook. */
void order_of_current(const void *queue, struct ordering *ordering);

/* False for the operation itself. */
static inline bool happens_before(struct operation earlier, const struct ordering *later)
{
    return earlier.time <= later->before.times[earlier.queue];
}

bool order_has_running_launch(void);
/* Whether the queue is carrying out hipStreamWaitValue. */
bool order_waits_for_value(const void *queue);

/* For work that the host may hear of through memory: counts it as complete, with all before it. */
void order_tell_host(const struct ordering *work);

/* The rest is about the host. A signal is named by the address of its value. */

/* The runtime waits at once, and out of our sight, for any signal that is not the program's. */
void order_add_signal(uint64_t signal);
void order_remove_signal(uint64_t signal);

/* Whether the host knows of all that has changed this signal. */
bool order_host_knows_signal(uint64_t signal);

/* Counts a look at the signal. Returns how many there have been since it last changed. */
unsigned order_count_look(uint64_t signal);

/* The signals that a copy is to wait for. The runtime leaves out those that are already complete,
 * so they have to be named for as long as the host is submitting it. */
struct dependencies {
    const uint64_t *signals;
    unsigned count;
    /* The rest is order.c's own. */
    const struct host_site *site;
    struct dependencies *next;
};

void order_begin_submission(struct dependencies *dependencies);
void order_end_submission(struct dependencies *dependencies);

#endif
