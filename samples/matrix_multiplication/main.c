#include <stdlib.h>
#include <string.h>

#include "sample.h"

/*
 * A's rows repeat after this many, and so then do C's. That lets the host check all of a large
 * product in little time. It is prime, so no mistake about tiles can hide in it.
 */
#define DISTINCT_ROWS 131

hipError_t launch_multiply(float *c, const float *a, const float *b, unsigned rows, unsigned inner,
                           unsigned cols, unsigned multiprocessors);

static void repeat_rows(float *matrix, size_t rows, size_t cols)
{
    for (size_t i = DISTINCT_ROWS * cols; i < rows * cols; i++)
        matrix[i] = matrix[i - DISTINCT_ROWS * cols];
}

static float *multiply_on_host(const float *a, const float *b, struct shape shape, size_t inner)
{
    float *c = memset(host_buffer(matrix_bytes(shape)), 0, matrix_bytes(shape));
    for (size_t row = 0; row < shape.rows && row < DISTINCT_ROWS; row++)
        for (size_t k = 0; k < inner; k++)
            for (size_t col = 0; col < shape.cols; col++)
                c[row * shape.cols + col] += a[row * inner + k] * b[k * shape.cols + col];
    repeat_rows(c, shape.rows, shape.cols);
    return c;
}

/* `shape` is that of the product. */
static void multiply_on_gpu(struct shape shape)
{
    size_t rows = shape.rows, cols = shape.cols, inner = rows < cols ? rows : cols;
    float *host_a = seeded_floats(rows * inner, -9, 9);
    float *host_b = seeded_floats(inner * cols, -9, 9);
    repeat_rows(host_a, rows, inner);
    float *device_a = copy_to_device(host_a, rows * inner * sizeof(float));
    float *device_b = copy_to_device(host_b, inner * cols * sizeof(float));
    float *device_c = device_buffer(matrix_bytes(shape));

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(launch_multiply(device_c, device_a, device_b, rows, inner, cols,
                                  sample_device()->multiProcessorCount));

    float *expected = multiply_on_host(host_a, host_b, shape, inner);
    expect_device_floats(device_c, expected, rows * cols, "multiplies %zux%zu by %zux%zu", rows,
                         inner, inner, cols);
    stopwatch_report(&watch, 2 * rows * inner * cols, "GFLOP/s");

    HIP_CHECK(hipFree(device_c));
    HIP_CHECK(hipFree(device_b));
    HIP_CHECK(hipFree(device_a));
    free(expected);
    free(host_b);
    free(host_a);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Multiplies two matrices; --size is the product's.",
                                  .shape = {384, 320},
                                  .max_elements = 1 << 26});
    for (struct shape shape; sample_next_shape(&shape);)
        multiply_on_gpu(shape);
    return sample_finish();
}
