/* Where the host program made a call. */
#ifndef SIM_HOST_SITE_H
#define SIM_HOST_SITE_H

#include "report/frames.h"

struct host_site;

/* That of the calling thread. It lasts as long as the process, and equal stacks give equal
 * pointers. It is cheap: names and lines are looked up only for a report. */
const struct host_site *host_site_here(void);

/* Leaves out the frames of the simulator, the runtime and the C library. The site may be NULL. */
void add_host_frames(struct frames *frames, const struct host_site *site);

/* Prints the user's own frame after words such as "launched", or nothing if there is none. */
void print_host_site(FILE *out, const char *role, const struct host_site *site);

#endif
