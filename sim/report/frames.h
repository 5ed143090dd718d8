/* Places in the source: that of an instruction, and those of the calls that led to it. */
#ifndef SIM_FRAMES_H
#define SIM_FRAMES_H

#include <stdio.h>

#include "report/object.h"

struct frame {
    char *function;
    uint64_t offset;   /* in the function */
    char *file, *path; /* as the compiler was told, and from the root; NULL without -g */
    int line, column;
    bool is_guess;  /* the compiler gave the code no line, so this is that of the next */
    bool is_caller; /* the frame before it is not inlined here */
    char *library;  /* the file name of a shared library on the host, or NULL */
};

/* Innermost first. Start with zeros. */
struct frames {
    unsigned count;
    struct frame *each;
};

/* Adds the function around an address, after those that are inlined there. */
void frames_add(struct frames *frames, const struct object *object, uint64_t address);
/* Much faster: just the innermost line, without its function, and only if the code has one. */
void frames_add_exact_line(struct frames *frames, const struct object *object, uint64_t address);
void frames_remove(struct frames *frames, unsigned index);
void frames_free(struct frames *frames);

/* Whether the source is known, and is not that of an installed header. */
bool frame_is_users(const struct frame *frame);

/* The user's innermost frame, else the innermost, else NULL. */
const struct frame *frames_foremost(const struct frames *frames);

/* For the caller to free. NULL if the file cannot be read. */
char *source_line_of(const struct frame *frame);

/* Prints a line with the number and the text of the frame's line, if the file can be read. */
void print_source_text(FILE *out, const struct frame *frame);

/* Cuts a long one short. */
void print_name(FILE *out, const char *name);

void print_device_frames(FILE *out, const struct frames *frames);

#endif
