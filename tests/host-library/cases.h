/* Seeded random transpositions, described without any memory. */
#ifndef CASES_H
#define CASES_H

#include <stdbool.h>
#include <stddef.h>

#include <hip-samples/hip-samples.h>

/* In bytes. The offset is from the start of an allocation. */
struct layout {
    size_t offset, pitch, stride;
};

struct transposition {
    size_t batch, rows, cols, element_size;
    struct layout dst, src;
    bool in_place;
};

enum layout_kind {
    PACKED,
    STRIDED,
    IN_PLACE,
    LAYOUT_KINDS
};

extern const char *const layout_names[LAYOUT_KINDS];

/* These draw on lrand48. */
size_t random_below(size_t limit);
/* From 1 to `most`, with every order of magnitude as likely as the next. */
size_t random_size(size_t most);
struct transposition random_transposition(enum layout_kind kind, size_t element_size,
                                          size_t most_elements);

/* The bytes from the start of an allocation to the end of the last element. */
size_t source_end(const struct transposition *t);
size_t destination_end(const struct transposition *t);

/* Calls the library, with the allocations that the layouts refer to. */
hips_status call_transpose(const struct transposition *t, char *dst, const char *src, void *stream);

/* The result is valid until the next call. */
const char *describe(const struct transposition *t);

#endif
