#include <stdlib.h>

#include "filter.h"
#include "sample.h"

hipError_t set_filter(const float *weights);
hipError_t launch_convolve(float *output, const float *image, size_t rows, size_t cols);

static float pixel_on_host(const float *image, struct shape shape, const float *weights, size_t row,
                           size_t col)
{
    float sum = 0;
    for (size_t down = 0; down < FILTER_SIDE; down++) {
        for (size_t across = 0; across < FILTER_SIDE; across++) {
            size_t y = row + down - RADIUS, x = col + across - RADIUS;
            if (y < shape.rows && x < shape.cols)
                sum += weights[down * FILTER_SIDE + across] * image[y * shape.cols + x];
        }
    }
    return sum;
}

static void convolve_on_gpu(struct shape shape)
{
    size_t pixels = shape.rows * shape.cols, bytes = matrix_bytes(shape);
    /* With no symmetry in the weights, a filter that is turned or mirrored is noticed. */
    float *weights = seeded_floats(FILTER_SIDE * FILTER_SIDE, 1, 99);
    float *host_image = seeded_floats(pixels, 0, 255);
    float *device_image = copy_to_device(host_image, bytes);
    float *device_output = device_buffer(bytes);

    HIP_CHECK(set_filter(weights));
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(launch_convolve(device_output, device_image, shape.rows, shape.cols));

    float *expected = host_buffer(bytes);
    for (size_t i = 0; i < pixels; i++)
        expected[i] = pixel_on_host(host_image, shape, weights, i / shape.cols, i % shape.cols);
    expect_device_floats(device_output, expected, pixels, "filters %zux%zu", shape.rows,
                         shape.cols);
    stopwatch_report(&watch, 2 * bytes, "GB/s");

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_image));
    free(expected);
    free(host_image);
    free(weights);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Applies a 5 x 5 filter to an image.", .shape = {256, 256}});
    for (struct shape shape; sample_next_shape(&shape);)
        convolve_on_gpu(shape);
    return sample_finish();
}
