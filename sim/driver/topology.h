/* The driver's description of the machine in sysfs, made up on demand. */
#ifndef SIM_TOPOLOGY_H
#define SIM_TOPOLOGY_H

int topology_read(const char *path);
const char *topology_entry(const char *path, unsigned index);

#endif
