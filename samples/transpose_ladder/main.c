#include <hip-samples/hip-samples.h>
#include <stdlib.h>

#include "sample.h"

transpose_launcher launch_naive, launch_tiled, launch_padded;

/* The speed to aim for: the same bytes, all in order. */
static hipError_t launch_copy(float *output, const float *input, size_t rows, size_t cols)
{
    size_t bytes = rows * cols * sizeof(float);
    return hipMemcpyAsync(output, input, bytes, hipMemcpyDeviceToDevice, NULL);
}

static hipError_t launch_library(float *output, const float *input, size_t rows, size_t cols)
{
    hips_status status = hips_transpose(output, input, rows, cols, sizeof(float), 1, NULL);
    if (status != 0)
        sample_fail("hips_transpose: %s", hips_strerror(status));
    return hipSuccess;
}

static void time_rung(const char *name, transpose_launcher *launch, const float *device_input,
                      const float *expected, struct shape shape)
{
    /* Each rung gets a freshly poisoned output, so none can pass on another's work. */
    float *device_output = device_buffer(matrix_bytes(shape));

    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(launch(device_output, device_input, shape.rows, shape.cols));

    expect_device_floats(device_output, expected, shape.rows * shape.cols, "%s, %zux%zu", name,
                         shape.rows, shape.cols);
    stopwatch_report(&watch, 2 * matrix_bytes(shape), "GB/s");
    HIP_CHECK(hipFree(device_output));
}

static void climb(struct shape shape)
{
    float *host_input = numbered_matrix(shape, 1);
    float *transposed = transpose_on_host(host_input, shape);
    float *device_input = copy_to_device(host_input, matrix_bytes(shape));

    time_rung("copy", launch_copy, device_input, host_input, shape);
    time_rung("naive", launch_naive, device_input, transposed, shape);
    time_rung("tiled", launch_tiled, device_input, transposed, shape);
    time_rung("padded", launch_padded, device_input, transposed, shape);
    time_rung("hips_transpose", launch_library, device_input, transposed, shape);

    HIP_CHECK(hipFree(device_input));
    free(transposed);
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Tunes a transpose step by step, against a copy.",
                                  .shape = {256, 256}});
    /* An empty job shows at once whether this program has code for the GPU. */
    HIP_CHECK(launch_naive(NULL, NULL, 0, 0));
    for (struct shape shape; sample_next_shape(&shape);)
        climb(shape);
    return sample_finish();
}
