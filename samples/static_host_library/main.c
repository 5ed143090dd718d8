/* There is no .hip file here: the kernels come compiled, in libhip-samples.a. */
#include <hip-samples/hip-samples.h>
#include <stdlib.h>

#include "sample.h"

static void check_library_call(hips_status status, const char *function)
{
    if (status == HIPS_ERROR_NO_CODE)
        sample_skip("no usable GPU: %s; see hip-samples doctor", hips_strerror(status));
    if (status != HIPS_SUCCESS)
        sample_fail("%s: %s", function, hips_strerror(status));
}

static void copy_then_square(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, bytes);
    int *device_copy = device_buffer(bytes);
    int *device_squares = device_buffer(bytes);

    /* Like launches, these only queue work. NULL is the default stream. */
    check_library_call(hips_copy(device_copy, device_input, bytes, NULL), "hips_copy");
    check_library_call(hips_square(device_squares, device_copy, count, NULL), "hips_square");
    HIP_CHECK(hipDeviceSynchronize());

    expect_device_ints(device_copy, expected, count, "copies %zu words", count);
    for (size_t i = 0; i < count; i++)
        expected[i] *= expected[i];
    expect_device_ints(device_squares, expected, count, "squares %zu words", count);

    HIP_CHECK(hipFree(device_squares));
    HIP_CHECK(hipFree(device_copy));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Copies and squares through a static host library.",
                                  .count = 512});
    for (size_t count; sample_next_count(&count);)
        copy_then_square(count);
    return sample_finish();
}
