/* SPDX-License-Identifier: MIT */
/* Checks the memory that a caller's pointers and sizes describe. */
#include "job.h"

/* One side of a job: `count` matrices of `rows` rows of `width` bytes. */
struct region {
    struct matrices at;
    size_t count, rows, width;
    size_t matrix_span, span; /* from the first byte to past the last, of one matrix and of all */
};

static hips_status check_span(const void *start, size_t bytes)
{
    uintptr_t end;

    if (bytes > PTRDIFF_MAX || __builtin_add_overflow((uintptr_t)start, bytes, &end))
        return HIPS_ERROR_OVERFLOW;
    return HIPS_SUCCESS;
}

hips_status hipsi_check_array(const void *start, size_t count, size_t element_size)
{
    size_t bytes;

    if (!start)
        return HIPS_ERROR_NULL_POINTER;
    if ((uintptr_t)start % element_size != 0)
        return HIPS_ERROR_ALIGNMENT;
    if (__builtin_mul_overflow(count, element_size, &bytes))
        return HIPS_ERROR_OVERFLOW;
    return check_span(start, bytes);
}

/* Sets *span to the length of `count` items of `size` bytes, `step` apart. False on overflow. */
static bool measure(size_t count, size_t step, size_t size, size_t *span)
{
    return !__builtin_mul_overflow(count - 1, step, span) &&
           !__builtin_add_overflow(*span, size, span);
}

static hips_status check_region(struct region *region, const struct job *job, struct matrices at,
                                size_t rows, size_t cols)
{
    hips_status status = hipsi_check_array(at.start, cols, job->element_size);
    if (status)
        return status;

    *region = (struct region){at, job->batch, rows, cols * job->element_size, 0, 0};
    if ((at.pitch | at.stride) % job->element_size != 0)
        return HIPS_ERROR_ALIGNMENT;
    if (at.pitch < region->width)
        return HIPS_ERROR_STRIDE;
    if (!measure(rows, at.pitch, region->width, &region->matrix_span) ||
        !measure(job->batch, at.stride, region->matrix_span, &region->span))
        return HIPS_ERROR_OVERFLOW;
    return check_span(at.start, region->span);
}

/* The matrices must follow one another, or lie side by side within the pitch. */
static bool matrices_are_apart(const struct region *region)
{
    const struct matrices *at = &region->at;

    return region->count == 1 || at->stride >= region->matrix_span ||
           (at->stride >= region->width &&
            at->pitch >= (region->count - 1) * at->stride + region->width);
}

static size_t gcd(size_t a, size_t b)
{
    while (b != 0) {
        size_t rest = a % b;

        a = b;
        b = rest;
    }
    return a;
}

/*
 * Whether two stretches of memory stay apart when each is repeated every `period` bytes. A period
 * of 0 repeats nothing.
 */
static bool alternate(const char *a, size_t a_bytes, const char *b, size_t b_bytes, size_t period)
{
    if ((uintptr_t)a > (uintptr_t)b)
        return alternate(b, b_bytes, a, a_bytes, period);

    size_t distance = (uintptr_t)b - (uintptr_t)a;
    if (period == 0)
        return distance >= a_bytes;
    return distance % period >= a_bytes && period - distance % period >= b_bytes;
}

bool hipsi_arrays_overlap(const void *a, const void *b, size_t bytes)
{
    return !alternate(a, bytes, b, bytes, 0);
}

/* Blocks of one parent matrix interleave without sharing a byte, by rows or by matrices. */
static bool regions_are_apart(const struct region *a, const struct region *b)
{
    if (alternate(a->at.start, a->span, b->at.start, b->span, 0))
        return true;

    size_t strides = gcd(a->at.stride, b->at.stride);
    size_t steps = gcd(strides, gcd(a->rows > 1 ? a->at.pitch : 0, b->rows > 1 ? b->at.pitch : 0));
    return alternate(a->at.start, a->matrix_span, b->at.start, b->matrix_span, strides) ||
           alternate(a->at.start, a->width, b->at.start, b->width, steps);
}

static hips_status check_in_place(const struct job *job)
{
    if (job->rows != job->cols || job->dst.pitch != job->src.pitch ||
        job->dst.stride != job->src.stride)
        return HIPS_ERROR_OVERLAP;
    return job->rows <= MAX_IN_PLACE_SIDE ? HIPS_SUCCESS : HIPS_ERROR_OVERFLOW;
}

hips_status hipsi_check_job(const struct job *job)
{
    struct region dst, src;
    hips_status status = check_region(&dst, job, job->dst, job->cols, job->rows);

    if (!status)
        status = check_region(&src, job, job->src, job->rows, job->cols);
    if (status)
        return status;
    if (!matrices_are_apart(&dst))
        return HIPS_ERROR_STRIDE;
    if (is_in_place(job))
        return check_in_place(job);
    return regions_are_apart(&dst, &src) ? HIPS_SUCCESS : HIPS_ERROR_OVERLAP;
}
