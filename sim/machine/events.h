/* The driver's events: how the GPU wakes a host thread. */
#ifndef SIM_EVENTS_H
#define SIM_EVENTS_H

#include <linux/kfd_ioctl.h>
#include <stdint.h>

int event_create(struct kfd_ioctl_create_event_args *args);
int event_destroy(uint32_t id);
int event_raise(uint32_t id);
int event_reset(uint32_t id);
int events_wait(struct kfd_ioctl_wait_events_args *args);

/* An interrupt from the GPU: raises each event whose mailbox has been written. */
void events_interrupt(void);

#endif
