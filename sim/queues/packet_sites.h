/* Carries the site of a launch from the host's thread to the queue's. */
#ifndef SIM_PACKET_SITES_H
#define SIM_PACKET_SITES_H

#include <hsa/hsa.h>

#include "report/host_site.h"

/* For the thread that has claimed these packets, before it fills them in. The doorbell would be too
 * late, since a queue may start without it. */
void packet_sites_note(const hsa_queue_t *queue, uint64_t first, uint64_t count);

/* NULL if none was noted. */
const struct host_site *packet_site_take(uint64_t ring_address, uint64_t slots, uint64_t index);

#endif
