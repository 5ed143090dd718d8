/* The parts of the host library's test on a GPU. Each prints TAP results. */
#ifndef GPU_TESTS_H
#define GPU_TESTS_H

#include "cases.h"
#include "sample.h"

enum {
    /* Random bytes after every destination, which must survive. Offsets make those before it. */
    GUARD_BYTES = 256
};

struct effort {
    size_t cases;    /* for each kind of case */
    size_t elements; /* in the largest case */
};

/* guarded.c */
char *random_bytes(size_t count);
/* Copies all but the first `offset` bytes, so that a checker can see a read before the start. */
char *upload_source(const char *host, size_t offset, size_t end);
void require_success(hips_status status, const char *what);
/* Compares device memory with the host's, shows the first difference, and returns whether equal. */
bool device_matches(const char *device, const char *expected, size_t bytes, const char *what);

/* transposes.c */
void reference_transpose(const struct transposition *t, char *dst, const char *src);
void test_transposes(struct effort effort);

/* arrays.c */
void test_arrays(struct effort effort);

/* streams.c */
void test_threads(void);
void test_graph_capture(void);
void test_earlier_error(void);

/* huge.c */
void test_huge_jobs(void);

#endif
