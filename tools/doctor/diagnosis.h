/* From what was observed, and the environment, to causes and cures. */
#ifndef DIAGNOSIS_H
#define DIAGNOSIS_H

#include "findings.h"
#include "machine.h"

/* If the runtime has no GPU, at least one finding is a problem. */
struct findings diagnose(const struct machine *machine, const struct runtime *runtime);

/* The part that concerns the kernel driver and its device nodes. */
void diagnose_driver(struct findings *findings, const struct machine *machine);

struct finding runtime_crash(const struct machine *machine, const struct runtime *runtime);
struct finding missing_code(const struct runtime *runtime, int index);

#endif
