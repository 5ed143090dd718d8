#include <limits.h>
#include <stdlib.h>

#include "launch.h"
#include "sample.h"

#define BLOCK_SIZE 256

/* The bytes of kernel.co, which build.mk makes. */
extern const unsigned char code_object[];

static void combine_on_gpu(hipFunction_t combine, size_t count)
{
    size_t bytes = count * sizeof(int);
    int *host_a = seeded_ints(count, INT_MIN, INT_MAX);
    int *host_b = seeded_ints(count, INT_MIN, INT_MAX);
    int *device_a = copy_to_device(host_a, bytes);
    int *device_b = copy_to_device(host_b, bytes);
    int *device_output = device_buffer(bytes);

    void *arguments[] = {&device_output, &device_a, &device_b, &count};
    HIP_CHECK(hipModuleLaunchKernel(combine, blocks_for(count, BLOCK_SIZE), 1, 1, BLOCK_SIZE, 1, 1,
                                    0, NULL, arguments, NULL));

    for (size_t i = 0; i < count; i++)
        host_a[i] &= host_b[i];
    expect_device_ints(device_output, host_a, count, "runs the edited code on %zu pairs", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_b));
    HIP_CHECK(hipFree(device_a));
    free(host_b);
    free(host_a);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Runs a kernel whose assembly was edited.", .count = 4096});
    hipModule_t module;
    hipFunction_t combine;
    HIP_CHECK(hipModuleLoadData(&module, code_object));
    HIP_CHECK(hipModuleGetFunction(&combine, module, "combine"));

    for (size_t count; sample_next_count(&count);)
        combine_on_gpu(combine, count);

    HIP_CHECK(hipModuleUnload(module));
    return sample_finish();
}
