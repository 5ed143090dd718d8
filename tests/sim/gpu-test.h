/* For tests written in HIP. */
#ifndef TEST_GPU_TEST_H
#define TEST_GPU_TEST_H

#include <hip/hip_runtime.h>
#include <string.h>

extern "C" {
#include "random.h"
#include "sample.h"
}

static inline void start_test(int argc, char **argv, const char *purpose)
{
    static struct sample sample;
    sample.purpose = purpose;
    sample_start(argc, argv, &sample);
}

/* Zeroed memory that both sides can use. */
template <typename T> static T *shared_array(size_t count)
{
    return static_cast<T *>(memset(pinned_buffer(count * sizeof(T)), 0, count * sizeof(T)));
}

static inline void finish_kernels()
{
    HIP_CHECK(hipGetLastError());
    HIP_CHECK(hipDeviceSynchronize());
}

/* Checks each element against a function of its index. */
template <typename T, typename F>
static void expect_each(const T *actual, unsigned count, const char *description, F expected)
{
    finish_kernels();
    size_t errors = 0;
    for (unsigned i = 0; i < count; i++)
        if (actual[i] != T(expected(i)) && errors++ == 0)
            tap_comment("element %u is %.17g, not %.17g", i, double(actual[i]),
                        double(T(expected(i))));
    expect_no_errors(errors, "%s", description);
}

#endif
