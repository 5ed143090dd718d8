/* Where on a GPU something happened. */
#ifndef SIM_SITE_H
#define SIM_SITE_H

#include <stdio.h>

#include "wave/lanes.h"

enum {
    NO_LANE = -1, /* stands for the first active one */
};

/* It points to nothing that ends with its wave, so a checker may keep it for a later report. */
struct site {
    const struct gpu *gpu;
    uint64_t kernel_entry, pc, code_serial;
    uint32_t block[3], thread[3];
    unsigned wave, lanes;
};

/* The thread is counted through the whole group. */
struct site site_of_thread(const struct group *group, unsigned thread, uint64_t pc);
struct site site_of(const struct wave *wave, uint64_t pc, int lane);

/* A pointer to a site, good until the end of the enclosing braces. */
#define SITE(wave, pc, lane) ((const struct site[]){site_of(wave, pc, lane)})

void print_site(FILE *out, const struct site *site);

/* The parts of that: a line without its end, and the lines about the code. */
void print_block(FILE *out, const struct site *site);
void print_code(FILE *out, const struct site *site);

#endif
