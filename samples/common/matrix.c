#include <stdlib.h>

#include "sample.h"

/* The largest prime below 2^24, up to which a float holds every whole number. */
#define DISTINCT_VALUES 16777213

size_t matrix_bytes(struct shape shape)
{
    return shape.rows * shape.cols * sizeof(float);
}

float *numbered_matrix(struct shape shape, size_t first)
{
    float *matrix = host_buffer(matrix_bytes(shape));
    for (size_t i = 0; i < shape.rows * shape.cols; i++)
        matrix[i] = (float)((first + i) % DISTINCT_VALUES);
    return matrix;
}

float *transpose_on_host(const float *input, struct shape shape)
{
    float *output = host_buffer(matrix_bytes(shape));
    for (size_t row = 0; row < shape.rows; row++)
        for (size_t col = 0; col < shape.cols; col++)
            output[col * shape.rows + row] = input[row * shape.cols + col];
    return output;
}

void expect_transposed(const float *output, const float *input, struct shape shape)
{
    float *expected = transpose_on_host(input, shape);
    expect_floats(output, expected, shape.rows * shape.cols, "transposes %zux%zu", shape.rows,
                  shape.cols);
    free(expected);
}

void check_transpose(transpose_launcher *launch, struct shape shape)
{
    size_t bytes = matrix_bytes(shape);
    float *host_input = numbered_matrix(shape, 1);
    float *device_input = copy_to_device(host_input, bytes);
    float *device_output = device_buffer(bytes);

    HIP_CHECK(launch(device_output, device_input, shape.rows, shape.cols));
    HIP_CHECK(hipDeviceSynchronize());
    float *host_output = copy_to_host(device_output, bytes);
    expect_transposed(host_output, host_input, shape);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(host_output);
    free(host_input);
}
