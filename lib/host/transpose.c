/* SPDX-License-Identifier: MIT */
/* The public transposing functions. */
#include "job.h"
#include "status.h"

static bool is_element_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8 || size == 16;
}

hips_status hips_transpose_strided(void *dst, size_t dst_pitch, size_t dst_stride, const void *src,
                                   size_t src_pitch, size_t src_stride, size_t rows, size_t cols,
                                   size_t element_size, size_t batch, void *stream)
{
    struct job job = {
        .dst = {dst, dst_pitch, batch > 1 ? dst_stride : 0},
        .src = {(char *)src, src_pitch, batch > 1 ? src_stride : 0},
        .rows = rows,
        .cols = cols,
        .batch = batch,
        .element_size = element_size,
    };

    if (!is_element_size(element_size))
        return HIPS_ERROR_ELEMENT_SIZE;
    if (rows == 0 || cols == 0 || batch == 0)
        return HIPS_SUCCESS;

    hips_status status = hipsi_check_job(&job);
    return status ? status : hipsi_launch_status(hipsi_run_job(job, stream));
}

hips_status hips_transpose(void *dst, const void *src, size_t rows, size_t cols,
                           size_t element_size, size_t batch, void *stream)
{
    size_t elements, bytes = 0;

    if (is_element_size(element_size) && batch > 0 &&
        (__builtin_mul_overflow(rows, cols, &elements) ||
         __builtin_mul_overflow(elements, element_size, &bytes)))
        return HIPS_ERROR_OVERFLOW;
    return hips_transpose_strided(dst, rows * element_size, bytes, src, cols * element_size, bytes,
                                  rows, cols, element_size, batch, stream);
}
