/* What the host sees of signals.
 *
 * HIP peeks at signals to save itself a wait, and has handlers note what is complete. Each time
 * that the work happened to be done, all that the host submits afterwards would be in order with
 * it, and a race would go unseen. So work that the host has not waited for looks unfinished to HIP,
 * as it would on a slower GPU, and HIP then orders just what the program asked it to. */
#ifndef SIM_PEEKS_H
#define SIM_PEEKS_H

#include <stdbool.h>
#include <stdint.h>

/* A peek has found a signal complete. Returns whether the host is to see that. */
bool peek_may_see_completion(uint64_t signal);

/* Numbers a handler as it is set. */
uint64_t handler_ticket(void);
/* Returns once the handler may run. */
void hold_handler(uint64_t signal, uint64_t ticket);
/* Lets all run that have been set so far, since something may be waiting for them. */
void release_handlers(void);

#endif
