/* There is no .hip file here: the kernel is a string until the program runs. */
#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "launch.h"
#include "sample.h"

#define BLOCK_SIZE 256

#define HIPRTC_CHECK(call) check_hiprtc_call(call, #call)

/* FORMULA is left open, for the compiler's options to fill in. */
static const char source[] =
    "extern \"C\" __global__ void apply(int *output, const int *input, size_t count)\n"
    "{\n"
    "    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < count) {\n"
    "        int x = input[i];\n"
    "        output[i] = FORMULA;\n"
    "    }\n"
    "}\n";

static void check_hiprtc_call(hiprtcResult result, const char *call)
{
    if (result != HIPRTC_SUCCESS)
        sample_fail("%s gave %s", call, hiprtcGetErrorString(result));
}

static void show_log(hiprtcProgram program)
{
    size_t size;
    HIPRTC_CHECK(hiprtcGetProgramLogSize(program, &size));
    char *log = host_buffer(size + 1);
    HIPRTC_CHECK(hiprtcGetProgramLog(program, log));
    log[size] = '\0';
    tap_quote(log);
    free(log);
}

/* Returns a code object for the current GPU. The caller frees it. */
static char *compile(const char *formula)
{
    char definition[200];
    snprintf(definition, sizeof(definition), "-DFORMULA=%s", formula);
#ifdef __HIP_PLATFORM_NVIDIA__
    /* The result is PTX, which suits any of NVIDIA's GPUs. */
    const char *options[] = {definition};
#else
    /* Left to find the target itself, hiprtc 5.2 fails unless HIP's development files are there. */
    char architecture[300];
    snprintf(architecture, sizeof(architecture), "--gpu-architecture=%s",
             sample_device()->gcnArchName);
    const char *options[] = {definition, architecture};
#endif
    int option_count = sizeof(options) / sizeof(*options);

    hiprtcProgram program;
    HIPRTC_CHECK(hiprtcCreateProgram(&program, source, "apply.hip", 0, NULL, NULL));
    hiprtcResult compilation = hiprtcCompileProgram(program, option_count, options);
    if (compilation != HIPRTC_SUCCESS)
        show_log(program);
    HIPRTC_CHECK(compilation);

    size_t size;
    HIPRTC_CHECK(hiprtcGetCodeSize(program, &size));
    char *code = host_buffer(size);
    HIPRTC_CHECK(hiprtcGetCode(program, code));
    HIPRTC_CHECK(hiprtcDestroyProgram(&program));
    return code;
}

static void apply_on_gpu(hipFunction_t apply, size_t count)
{
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, count * sizeof(int));
    int *device_output = device_buffer(count * sizeof(int));

    void *arguments[] = {&device_output, &device_input, &count};
    HIP_CHECK(hipModuleLaunchKernel(apply, blocks_for(count, BLOCK_SIZE), 1, 1, BLOCK_SIZE, 1, 1, 0,
                                    NULL, arguments, NULL));

    for (size_t i = 0; i < count; i++)
        expected[i] = expected[i] * (expected[i] + 1) / 2;
    expect_device_ints(device_output, expected, count, "applies the formula to %zu numbers", count);

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Compiles a kernel while running.", .count = 4096});
    char *code = compile("x*(x+1)/2");
    hipModule_t module;
    hipFunction_t apply;
    HIP_CHECK(hipModuleLoadData(&module, code));
    HIP_CHECK(hipModuleGetFunction(&apply, module, "apply"));

    for (size_t count; sample_next_count(&count);)
        apply_on_gpu(apply, count);

    HIP_CHECK(hipModuleUnload(module));
    free(code);
    return sample_finish();
}
