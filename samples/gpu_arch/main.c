#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

#define NAME_SIZE 32

hipError_t launch_dot(int *output, const int *a, const int *b, size_t count);
hipError_t launch_name_method(char *name);

/* The host learns the GPU's architecture when it runs, not when it is compiled. */
static const char *method_for(const hipDeviceProp_t *gpu)
{
#ifdef __HIP_PLATFORM_NVIDIA__
    return gpu->major * 10 + gpu->minor >= 61 ? "dp4a" : "plain C";
#else
    static const char *const with_dot4[] = {"gfx906", "gfx908", "gfx90a", "gfx1030"};
    /* Features may follow the name, as in gfx90a:sramecc+:xnack-. */
    for (size_t i = 0; i < sizeof(with_dot4) / sizeof(*with_dot4); i++)
        if (strncmp(gpu->gcnArchName, with_dot4[i], strlen(with_dot4[i])) == 0)
            return "v_dot4_i32_i8";
    return "plain C";
#endif
}

static void check_method(void)
{
    char *device_name = device_buffer(NAME_SIZE);
    HIP_CHECK(launch_name_method(device_name));
    char *name = copy_to_host(device_name, NAME_SIZE);

    const char *expected = method_for(sample_device());
    expect(strncmp(name, expected, NAME_SIZE) == 0, "this GPU's code uses %.*s, and should use %s",
           NAME_SIZE, name, expected);

    HIP_CHECK(hipFree(device_name));
    free(name);
}

static void dot_on_gpu(size_t count)
{
    size_t bytes = count * sizeof(int);
    int *host_a = seeded_ints(count, INT_MIN, INT_MAX);
    int *host_b = seeded_ints(count, INT_MIN, INT_MAX);
    int *device_a = copy_to_device(host_a, bytes);
    int *device_b = copy_to_device(host_b, bytes);
    int *device_output = device_buffer(bytes);

    HIP_CHECK(launch_dot(device_output, device_a, device_b, count));

    int *expected = host_buffer(bytes);
    for (size_t i = 0; i < count; i++) {
        const signed char *a = (signed char *)&host_a[i], *b = (signed char *)&host_b[i];
        expected[i] = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    }
    expect_device_ints(device_output, expected, count, "computes %zu dot products", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_b));
    HIP_CHECK(hipFree(device_a));
    free(expected);
    free(host_b);
    free(host_a);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Uses an instruction on the GPUs that have it.",
                                  .count = 4096});
    check_method();
    for (size_t count; sample_next_count(&count);)
        dot_on_gpu(count);
    return sample_finish();
}
