/* SPDX-License-Identifier: MIT */
#include "kernels.h"
#include "region.h"
#include "status.h"

static bool is_element_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8 || size == 16;
}

hips_status hips_transpose(void *dst, const void *src, size_t rows, size_t cols,
                           size_t element_size, size_t batch, void *stream)
{
    size_t count;

    if (!is_element_size(element_size))
        return HIPS_ERROR_ELEMENT_SIZE;
    if (rows == 0 || cols == 0 || batch == 0)
        return HIPS_SUCCESS;
    if (__builtin_mul_overflow(rows, cols, &count) || __builtin_mul_overflow(count, batch, &count))
        return HIPS_ERROR_OVERFLOW;

    hips_status status = hipsi_check_array(dst, count, element_size);
    if (!status)
        status = hipsi_check_array(src, count, element_size);
    if (status)
        return status;
    if (hipsi_arrays_overlap(dst, src, count * element_size))
        return HIPS_ERROR_OVERLAP;
    return hipsi_launch_status(
        hipsi_launch_transpose(dst, src, rows, cols, element_size, batch, stream));
}
