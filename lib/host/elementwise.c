/* SPDX-License-Identifier: MIT */
#include "kernels.h"
#include "region.h"
#include "status.h"

static hips_status check_arrays(const void *dst, const void *src, size_t count, size_t element_size)
{
    hips_status status = hipsi_check_array(dst, count, element_size);

    return status ? status : hipsi_check_array(src, count, element_size);
}

hips_status hips_copy(void *dst, const void *src, size_t bytes, void *stream)
{
    if (bytes == 0)
        return HIPS_SUCCESS;

    hips_status status = check_arrays(dst, src, bytes, 1);
    if (status)
        return status;
    if (hipsi_arrays_overlap(dst, src, bytes))
        return HIPS_ERROR_OVERLAP;
    return hipsi_launch_status(hipsi_launch_copy(dst, src, bytes, stream));
}

hips_status hips_square(int *dst, const int *src, size_t count, void *stream)
{
    if (count == 0)
        return HIPS_SUCCESS;

    hips_status status = check_arrays(dst, src, count, sizeof *dst);
    if (status)
        return status;
    if (dst != src && hipsi_arrays_overlap(dst, src, count * sizeof *dst))
        return HIPS_ERROR_OVERLAP;
    return hipsi_launch_status(hipsi_launch_square(dst, src, count, stream));
}
