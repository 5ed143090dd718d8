/* Explains why an access found no memory. */
#ifndef SIM_FAULT_H
#define SIM_FAULT_H

#include "report/finding.h"

/* The site may be NULL. */
noreturn void stop_at_memory_fault(const struct gpu *gpu, const struct site *site, const char *verb,
                                   uint64_t address, uint64_t size);
noreturn void stop_at_private_fault(const struct site *site, const char *verb, uint32_t address,
                                    unsigned size, uint32_t private_bytes);

#endif
