/* All that the doctor found, and the two ways to print it. */
#ifndef EXAMINATION_H
#define EXAMINATION_H

#include "findings.h"
#include "gpus.h"
#include "verdict.h"

enum probe {
    PROBE_KERNEL,
    PROBE_WAVE,
    PROBE_PRINTF,
    PROBES
};

struct examination {
    const char *driver;
    const char *runtime_version;
    const struct runtime *runtime;
    bool simulated;
    enum result probes[MAX_GPUS][PROBES];
    struct findings findings;
    int status;
    const char *conclusion;
};

/* `root` is as for inspect_machine. */
const struct examination *examine(const char *root, int seconds);

const char *probe_name(enum probe probe);
const char *probe_result_name(enum result result);

void print_text(const struct examination *examination);
void print_json(const struct examination *examination);

#endif
