#include <stdlib.h>

#include "sample.h"

hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols);

static void transpose_on_gpu(struct shape shape)
{
    size_t bytes = matrix_bytes(shape);
    float *host_input = numbered_matrix(shape, 1);
    float *host_output = host_buffer(bytes);

    /* The GPU has its own memory. The host must not dereference these pointers. */
    void *device_input, *device_output;
    HIP_CHECK(hipMalloc(&device_input, bytes));
    HIP_CHECK(hipMalloc(&device_output, bytes));
    HIP_CHECK(hipMemcpy(device_input, host_input, bytes, hipMemcpyHostToDevice));
    /* Poison the output, so that a kernel which does nothing cannot pass. */
    HIP_CHECK(hipMemset(device_output, POISON_BYTE, bytes));

    HIP_CHECK(launch_transpose(device_output, device_input, shape.rows, shape.cols));

    /* This copy waits for the kernel, and reports any error that the kernel met. */
    HIP_CHECK(hipMemcpy(host_output, device_output, bytes, hipMemcpyDeviceToHost));
    expect_transposed(host_output, host_input, shape);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(host_output);
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Transposes a matrix with one thread per element.",
                                  .shape = {1024, 1024}});
    for (struct shape shape; sample_next_shape(&shape);)
        transpose_on_gpu(shape);
    return sample_finish();
}
