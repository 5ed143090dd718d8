/* GPU targets: which were built, and which can stand in for which. */
#ifndef TARGETS_H
#define TARGETS_H

#include "text.h"

#ifdef __HIP_PLATFORM_NVIDIA__
#define ON_NVIDIA true
#else
#define ON_NVIDIA false
#endif

const struct words *built_targets(void);

/* gfx90a, for gfx90a:xnack-. */
char *processor_of(const char *target);

/* Whether the runtime gives a GPU of target `gpu` code built for `code`. */
bool code_fits(const char *code, const char *gpu);

/* Whether an AMD processor executes another's code, if HSA_OVERRIDE_GFX_VERSION makes it try. */
bool executes_code_of(const char *processor, const char *other);

bool is_integrated(const char *processor);

/* These convert between gfx90a and 9.0.10. The last returns NULL for a malformed version. */
char *version_of_processor(const char *processor);
char *processor_of_numbers(unsigned major, unsigned minor, unsigned stepping);
char *processor_of_version(const char *version);

#endif
