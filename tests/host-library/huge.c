/* Jobs of more than 2^32 elements, and others that one launch cannot hold. */
#include <stdint.h>
#include <stdlib.h>

#include "gpu-tests.h"

#define OVER_32_BITS (((size_t)1 << 32) + 100000000)

/* A byte that depends on all bits of its position, so that a wrapped index is noticed. */
static char byte_at(uint64_t position)
{
    position *= 0x9e3779b97f4a7c15u;
    return (char)((position ^ position >> 29) * 0xbf58476d1ce4e5b9u >> 56);
}

static size_t count_wrong(const char *output, size_t batch, size_t rows, size_t cols)
{
    size_t wrong = 0;

    for (size_t b = 0; b < batch; b++)
        for (size_t c = 0; c < cols; c++)
            for (size_t r = 0; r < rows; r++)
                wrong += *output++ != byte_at((b * rows + r) * cols + c);
    return wrong;
}

struct buffers {
    char *host, *dst, *src;
};

static void check_shape(struct buffers buffers, size_t batch, size_t rows, size_t cols,
                        bool in_place)
{
    size_t bytes = batch * rows * cols;
    char *dst = in_place ? buffers.src : buffers.dst;

    HIP_CHECK(hipMemset(buffers.dst, POISON_BYTE, OVER_32_BITS));
    require_success(hips_transpose(dst, buffers.src, rows, cols, 1, batch, NULL), "a huge job");
    HIP_CHECK(hipMemcpy(buffers.host, dst, bytes, hipMemcpyDeviceToHost));
    expect_no_errors(count_wrong(buffers.host, batch, rows, cols),
                     "%zux%zux%zu bytes%s, %zu in all", batch, rows, cols,
                     in_place ? " in place" : "", bytes);
}

void test_huge_jobs(void)
{
    struct buffers buffers = {host_buffer(OVER_32_BITS), device_buffer(OVER_32_BITS), NULL};

    for (size_t i = 0; i < OVER_32_BITS; i++)
        buffers.host[i] = byte_at(i);
    buffers.src = copy_to_device(buffers.host, OVER_32_BITS);

    check_shape(buffers, 1, 65537, 66001, false);
    check_shape(buffers, 1, 2, 2147483659, false);
    check_shape(buffers, 1, 2147483659, 2, false);
    check_shape(buffers, 70001, 251, 247, false);
    check_shape(buffers, 1, 1, 4294967311, false);
    /* Last, since it changes the source. */
    check_shape(buffers, 1, 65539, 65539, true);

    HIP_CHECK(hipFree(buffers.src));
    HIP_CHECK(hipFree(buffers.dst));
    free(buffers.host);
}
