/* SPDX-License-Identifier: MIT */
#include "region.h"

hips_status hipsi_check_array(const void *start, size_t count, size_t element_size)
{
    ptrdiff_t bytes;
    uintptr_t end;

    if (!start)
        return HIPS_ERROR_NULL_POINTER;
    if ((uintptr_t)start % element_size != 0)
        return HIPS_ERROR_ALIGNMENT;
    if (__builtin_mul_overflow(count, element_size, &bytes) ||
        __builtin_add_overflow((uintptr_t)start, bytes, &end))
        return HIPS_ERROR_OVERFLOW;
    return HIPS_SUCCESS;
}

bool hipsi_arrays_overlap(const void *a, const void *b, size_t bytes)
{
    return (uintptr_t)a < (uintptr_t)b + bytes && (uintptr_t)b < (uintptr_t)a + bytes;
}
