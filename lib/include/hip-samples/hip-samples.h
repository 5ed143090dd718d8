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
 * Errors     Arguments are checked before anything is queued. The library never prints or exits.
 *            It does not use hipGetLastError, so it neither reports nor collects an error left by
 *            an earlier call of yours; some ROCm releases, 5.2 among them, forget that error at
 *            the next HIP call of any kind. A fault inside a kernel, as from a pointer to freed
 *            memory, is reported by HIP when you synchronize.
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
    /* The sizes describe a buffer that does not fit the address space, or is past a stated limit.
     */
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
 * as bits, so any type of that size will do.
 *
 * If the matrices are square, with sides of up to 1,000,000, dst may equal src: they are then
 * transposed in place. Any other overlap is an error.
 */
hips_status hips_transpose(void *dst, const void *src, size_t rows, size_t cols,
                           size_t element_size, size_t batch, void *stream);

/*
 * The same for matrices that are not packed, such as blocks of larger ones. A pitch is the distance
 * from one row to the next, and a stride from one matrix to the next. Both are in bytes, as
 * hipMallocPitch gives them, and are multiples of element_size. The element at
 *
 *     src + b * src_stride + r * src_pitch + c * element_size    goes to
 *     dst + b * dst_stride + c * dst_pitch + r * element_size
 *
 * A pitch is at least as long as its row. Strides are ignored if batch is 1. src_stride may be
 * anything, 0 included. Output matrices either follow one another, or lie side by side within
 * dst_pitch. Gaps between the rows and matrices of dst are never written. Those of src may be read,
 * so all memory from its first element to its last must be accessible.
 *
 * In place, the pitches and the strides must be equal too. Otherwise dst and src may interleave
 * without sharing a byte, as the left and right half of a matrix do, or its neighbours in a batch.
 * A layout whose pitches and strides have no common period that shows this counts as overlap.
 */
hips_status hips_transpose_strided(void *dst, size_t dst_pitch, size_t dst_stride, const void *src,
                                   size_t src_pitch, size_t src_stride, size_t rows, size_t cols,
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
