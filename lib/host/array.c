/* SPDX-License-Identifier: MIT */
/* Copy and square. */
#include "job.h"
#include "kernels.h"
#include "status.h"

/* The kernel counts in 32 bits. */
#define MAX_LAUNCH_BYTES ((size_t)1 << 31)

/* The body starts on a cache line, and its source vectors all lie inside the source. */
static struct array_plan plan_array(char *dst, const char *src, size_t bytes)
{
    size_t head = -(uintptr_t)dst % CACHE_LINE_BYTES;
    size_t shift = ((uintptr_t)src + head) % VECTOR_BYTES;
    size_t reach = shift == 0 ? 0 : VECTOR_BYTES - shift;

    if (head < shift)
        head += CACHE_LINE_BYTES;
    if (bytes < head + reach)
        return (struct array_plan){dst, src, bytes, bytes, 0};
    return (struct array_plan){dst, src, bytes, head, (bytes - head - reach) / VECTOR_BYTES};
}

hipError_t hipsi_run_array(char *dst, const char *src, size_t bytes, bool square,
                           hipStream_t stream)
{
    hipError_t error = hipSuccess;

    for (size_t done = 0; done < bytes && error == hipSuccess; done += MAX_LAUNCH_BYTES) {
        struct array_plan plan =
            plan_array(dst + done, src + done, smaller(bytes - done, MAX_LAUNCH_BYTES));
        bool has_ends = plan.vectors * VECTOR_BYTES < plan.bytes;
        struct launch_size size = {
            .blocks = {divide_up(plan.vectors, ARRAY_THREADS) + has_ends, 1, 1},
            .threads = {ARRAY_THREADS, 1, 1},
        };

        error = hipsi_launch_array(&plan, square, &size, stream);
    }
    return error;
}

static hips_status map(void *dst, const void *src, size_t count, bool square, void *stream)
{
    size_t size = square ? sizeof(int) : 1;

    if (count == 0)
        return HIPS_SUCCESS;

    hips_status status = hipsi_check_array(dst, count, size);
    if (!status)
        status = hipsi_check_array(src, count, size);
    if (status)
        return status;
    if (!(square && dst == src) && hipsi_arrays_overlap(dst, src, count * size))
        return HIPS_ERROR_OVERLAP;
    return hipsi_launch_status(hipsi_run_array(dst, src, count * size, square, stream));
}

hips_status hips_copy(void *dst, const void *src, size_t bytes, void *stream)
{
    return map(dst, src, bytes, false, stream);
}

hips_status hips_square(int *dst, const int *src, size_t count, void *stream)
{
    return map(dst, src, count, true, stream);
}
