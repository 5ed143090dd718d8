/* Explains why an access found no memory. These return if the wave is to go on without it. */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include "report/finding.h"

void report_memory_fault(const struct site *site, const char *verb, uint64_t address,
                         uint64_t size);
void report_private_fault(const struct site *site, const char *verb, uint32_t address,
                          unsigned size, uint32_t private_bytes);

/* For a copy, which cannot go on. */
noreturn void stop_at_memory_fault(const struct gpu *gpu, const char *verb, uint64_t address,
                                   uint64_t size);

#endif
