/* Where on a GPU something happened. */
#ifndef SIM_SITE_H
#define SIM_SITE_H

#include <stdio.h>

#include "report/frames.h"
#include "wave/lanes.h"

enum {
    NO_LANE = -1, /* stands for the first active one */
    CALLERS_KEPT = 6,
};

/* It points to nothing that ends with its wave, so a checker may keep it for a later report. */
struct site {
    const struct gpu *gpu;
    uint64_t kernel_entry, pc, code_serial;
    uint32_t block[3], thread[3];
    unsigned wave, lanes;
    const struct host_site *launched_at; /* NULL if unknown */
    uint32_t static_shared_bytes;

    /* Only site_of knows the rest. The pointers are offsets into a thread's private memory. */
    bool has_stack;
    unsigned callers;
    uint32_t stack_pointer, frame_pointers[1 + CALLERS_KEPT];
    uint64_t calls[CALLERS_KEPT];
};

/* Level 0 is the site itself, 1 the call that led to it, and so on up to its number of callers. */
static inline uint64_t site_pc(const struct site *site, unsigned level)
{
    return level ? site->calls[level - 1] : site->pc;
}

/* The thread is counted through the whole group. */
struct site site_of_thread(const struct group *group, unsigned thread, uint64_t pc);
struct site site_of(const struct wave *wave, uint64_t pc, int lane);

/* A pointer to a site, good until the end of the enclosing braces. */
#define SITE(wave, pc, lane) ((const struct site[]){site_of(wave, pc, lane)})

void add_site_frames(struct frames *frames, const struct site *site);

void print_site(FILE *out, const struct site *site);

/* The parts of that: a line without its end, and the lines about the code. */
void print_block(FILE *out, const struct site *site);
void print_code(FILE *out, const struct site *site);

#endif
