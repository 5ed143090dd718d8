/* SPDX-License-Identifier: MIT */
/*
 * libhip-samples: copy, square and transpose on the GPU, for C and C++ programs.
 *
 *     cc program.c $(pkg-config --cflags --libs hip-samples)
 *
 * These rules hold for every function that takes a stream.
 *
 * Pointers   dst and src are addresses that the current device can reach, such as those from
 *            hipMalloc. Nothing outside the buffers is read or written.
 * Streams    stream is a hipStream_t, or NULL for the default stream. A call queues its work and
 *            returns without waiting: synchronize with the stream before using the result. Calls
 *            neither allocate nor synchronize, so they can be captured into a graph.
 * Threads    The library keeps no state. Any thread may call it at any time.
 * Empty jobs A job of no elements succeeds, whatever its pointers, and needs no GPU.
 * Errors     Arguments are checked before the GPU is touched, and a call that fails has queued
 *            nothing. The library never prints or exits. It does not use hipGetLastError, so an
 *            error left by an earlier call of yours is not reported as the library's. A fault
 *            inside a kernel, as from a pointer to freed memory, is reported by HIP when you
 *            synchronize.
 */
#ifndef HIP_SAMPLES_H
#define HIP_SAMPLES_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum hips_status {
    HIPS_SUCCESS = 0,
    /* dst or src is NULL. */
    HIPS_ERROR_NULL_POINTER = 1,
    /* dst and src overlap, other than as the function allows for work in place. */
    HIPS_ERROR_OVERLAP = 2,
    /* element_size is not 1, 2, 4, 8 or 16. */
    HIPS_ERROR_ELEMENT_SIZE = 3,
    /* The sizes describe a buffer that does not fit the address space. */
    HIPS_ERROR_OVERFLOW = 4,
    /* There is no usable GPU, or no driver for it. */
    HIPS_ERROR_NO_DEVICE = 5,
    /* A pointer, pitch or stride is not a multiple of the element size. */
    HIPS_ERROR_ALIGNMENT = 6,
    /* A pitch is shorter than its row, or a stride makes output matrices overlap. */
    HIPS_ERROR_STRIDE = 7,
    /* The library was built without code for the current GPU. Some ROCm releases, 5.2 among
     * them, abort the process instead of reporting this. */
    HIPS_ERROR_NO_CODE = 8,
    /* HIP refused the launch for another reason, which hipGetLastError gives. */
    HIPS_ERROR_RUNTIME = 9
} hips_status;

/*
 * Copies bytes from src to dst. The buffers may have any alignment and must not overlap.
 */
hips_status hips_copy(void *dst, const void *src, size_t bytes, void *stream);

/*
 * Sets dst[i] to src[i] * src[i] for each i below count. A square too large for an int wraps,
 * as in unsigned arithmetic. dst may equal src; any other overlap is an error.
 */
hips_status hips_square(int *dst, const int *src, size_t count, void *stream);

/*
 * Transposes a batch of matrices. src holds `batch` packed row-major matrices of rows x cols
 * elements, and dst receives as many of cols x rows:
 *
 *     dst[(b * cols + c) * rows + r] = src[(b * rows + r) * cols + c]
 *
 * element_size is 1, 2, 4, 8 or 16 bytes, and both pointers are multiples of it. Elements move
 * as bits, so any type of that size will do. The buffers must not overlap.
 */
hips_status hips_transpose(void *dst, const void *src, size_t rows, size_t cols,
                           size_t element_size, size_t batch, void *stream);

/*
 * Describes a status in a short English phrase. The string is static and never NULL, also for a
 * value that is no status.
 */
const char *hips_strerror(hips_status status);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
