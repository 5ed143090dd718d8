#include <stdlib.h>

#include "launch.h"
#include "sample.h"

/* As kernel.ll assumes. */
#define BLOCK_SIZE 256

/* The bytes of kernel.co, which build.mk makes. */
extern const unsigned char code_object[];

static void compute_on_gpu(hipFunction_t kernel, unsigned count)
{
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, count * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    void *arguments[] = {&device_output, &device_input, &count};
    HIP_CHECK(hipModuleLaunchKernel(kernel, blocks_for(count, BLOCK_SIZE), 1, 1, BLOCK_SIZE, 1, 1,
                                    0, NULL, arguments, NULL));

    for (unsigned i = 0; i < count; i++)
        expected[i] = expected[i] * expected[i] + (int)i;
    expect_device_ints(device_output, expected, count, "runs the IR on %u numbers", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Runs a kernel written in LLVM IR.", .count = 4096});
    hipModule_t module;
    hipFunction_t kernel;
    HIP_CHECK(hipModuleLoadData(&module, code_object));
    HIP_CHECK(hipModuleGetFunction(&kernel, module, "square_plus_index"));

    for (size_t count; sample_next_count(&count);)
        compute_on_gpu(kernel, (unsigned)count);

    HIP_CHECK(hipModuleUnload(module));
    return sample_finish();
}
