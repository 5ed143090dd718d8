/* For programs that the bats files run, one case at a time. */
#ifndef TEST_CASES_H
#define TEST_CASES_H

#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check(hipError_t error)
{
    if (error != hipSuccess) {
        fprintf(stderr, "%s\n", hipGetErrorName(error));
        exit(3);
    }
}

template <typename T> static T *allocate(size_t count)
{
    T *pointer;
    check(hipMalloc(&pointer, count * sizeof(T)));
    return pointer;
}

template <typename T> static T *allocate_zeros(size_t count)
{
    T *pointer = allocate<T>(count);
    check(hipMemset(pointer, 0, count * sizeof(T)));
    check(hipDeviceSynchronize());
    return pointer;
}

template <typename T> static T *allocate_pinned(size_t count)
{
    T *pointer;
    check(hipHostMalloc(&pointer, count * sizeof(T)));
    return pointer;
}

template <typename T> static T value_at(const T *pointer)
{
    T value;
    check(hipMemcpy(&value, pointer, sizeof value, hipMemcpyDeviceToHost));
    return value;
}

#endif
