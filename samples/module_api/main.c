#include <stdlib.h>

#include "launch.h"
#include "sample.h"

#define BLOCK_SIZE 256

/* The bytes of kernel.co, which build.mk makes. */
extern const unsigned char code_object[];

static void scale_on_gpu(hipFunction_t scale, size_t count)
{
    int factor = 7;
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, count * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    /* The address of each argument. Nothing checks their types against the kernel's. */
    void *arguments[] = {&device_output, &device_input, &factor, &count};
    /* The grid's x, y and z, the block's, the bytes of shared memory, and the stream. */
    HIP_CHECK(hipModuleLaunchKernel(scale, blocks_for(count, BLOCK_SIZE), 1, 1, BLOCK_SIZE, 1, 1, 0,
                                    NULL, arguments, NULL));

    for (size_t i = 0; i < count; i++)
        expected[i] *= factor;
    expect_device_ints(device_output, expected, count, "scales %zu numbers", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Loads a code object and launches a kernel by name.",
                                  .count = 4096});
    hipModule_t module;
    hipFunction_t scale;
    HIP_CHECK(hipModuleLoadData(&module, code_object));
    HIP_CHECK(hipModuleGetFunction(&scale, module, "scale"));

    for (size_t count; sample_next_count(&count);)
        scale_on_gpu(scale, count);

    HIP_CHECK(hipModuleUnload(module));
    return sample_finish();
}
