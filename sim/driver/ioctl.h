/* The ioctls of /dev/kfd. */
#ifndef SIM_IOCTL_H
#define SIM_IOCTL_H

/* Returns 0 or an errno value. */
int driver_ioctl(unsigned long request, void *args);

#endif
