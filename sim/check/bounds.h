/* Accesses outside an allocation, and uses after free. */
#ifndef SIM_BOUNDS_H
#define SIM_BOUNDS_H

#include <hsa/hsa.h>

#include "check/report.h"
#include "driver/machine.h"

void bounds_allocated(void *pointer, size_t size);
hsa_status_t bounds_freed(void *pointer, hsa_status_t (*release)(void *));

/* Explains why an access found no memory. The site may be NULL. */
noreturn void bounds_report(const struct gpu *gpu, const struct site *site, const char *verb,
                            uint64_t address, uint64_t size);
noreturn void bounds_report_private(const struct site *site, const char *verb, uint32_t address,
                                    unsigned size);

#endif
