/* Runs each kernel of the host library. This is both C and C++. */
#ifndef USE_HOST_H
#define USE_HOST_H

#include <hip-samples/hip-samples.h>
#include <hip/hip_runtime_api.h>

#include "expect.h"

static inline void use_host_library(void)
{
    enum {
        ROWS = 7,
        COLS = 19,
        COUNT = ROWS * COLS
    };
    int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i + 2;

    void *first, *second;
    EXPECT(hipMalloc(&first, sizeof values), hipSuccess);
    EXPECT(hipMalloc(&second, sizeof values), hipSuccess);
    EXPECT(hipMemcpy(first, values, sizeof values, hipMemcpyHostToDevice), hipSuccess);
    EXPECT(hips_copy(second, first, sizeof values, NULL), HIPS_SUCCESS);
    EXPECT(hips_square((int *)first, (const int *)second, COUNT, NULL), HIPS_SUCCESS);
    EXPECT(hips_transpose(second, first, ROWS, COLS, sizeof(int), 1, NULL), HIPS_SUCCESS);
    EXPECT(hipMemcpy(values, second, sizeof values, hipMemcpyDeviceToHost), hipSuccess);
    EXPECT(hipFree(first), hipSuccess);
    EXPECT(hipFree(second), hipSuccess);

    for (int i = 0; i < COUNT; i++)
        EXPECT(values[i % COLS * ROWS + i / COLS], (i + 2) * (i + 2));
}

#endif
