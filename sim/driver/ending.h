/* What happens to queued work when the program ends. */
#ifndef SIM_ENDING_H
#define SIM_ENDING_H

void ending_prepare(void);

/* Returns when the queues are empty, or when it has been reported that they are not. */
void ending_drain(void);

/* The same, and then the observers have their last word. */
void ending_finish(void);

#endif
