#include <limits.h>
#include <stdlib.h>

#include "sample.h"

hipError_t launch_extract(int *fields, const int *words, size_t count, unsigned offset,
                          unsigned width);

static void extract_on_gpu(size_t count, const char *name, unsigned offset, unsigned width)
{
    int *expected = seeded_ints(count, INT_MIN, INT_MAX);
    int *device_words = copy_to_device(expected, count * sizeof(int));
    int *device_fields = device_buffer(count * sizeof(int));

    HIP_CHECK(launch_extract(device_fields, device_words, count, offset, width));

    for (size_t i = 0; i < count; i++)
        expected[i] = (int)((unsigned)expected[i] >> offset & ((1U << width) - 1));
    expect_device_ints(device_fields, expected, count, "extracts the %s of %zu floats", name,
                       count);

    HIP_CHECK(hipFree(device_fields));
    HIP_CHECK(hipFree(device_words));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Takes floats apart with a bit-field intrinsic.",
                                  .count = 4096});
    for (size_t count; sample_next_count(&count);) {
        extract_on_gpu(count, "fractions", 0, 23);
        extract_on_gpu(count, "exponents", 23, 8);
        extract_on_gpu(count, "signs", 31, 1);
    }
    return sample_finish();
}
