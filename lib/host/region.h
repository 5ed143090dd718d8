/* SPDX-License-Identifier: MIT */
/* The memory that a caller's pointer and sizes describe. */
#ifndef HIPS_REGION_H
#define HIPS_REGION_H

#include <hip-samples/hip-samples.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Checks that `count` aligned elements can start at `start`. */
hips_status hipsi_check_array(const void *start, size_t count, size_t element_size);

/* Whether two checked buffers of `bytes` each have a byte in common. */
bool hipsi_arrays_overlap(const void *a, const void *b, size_t bytes);

#pragma GCC visibility pop

#endif
