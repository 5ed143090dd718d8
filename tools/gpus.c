#include "gpus.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "paths.h"
#include "targets.h"

bool is_simulated(const char *gpu_name)
{
    return strstr(gpu_name, "simulated") != NULL;
}

static bool has_code_for(const char *target)
{
    for (size_t i = 0; i < built_targets()->count; i++)
        if (code_fits(built_targets()->items[i], target))
            return true;
    return false;
}

static hipError_t describe_gpu(struct gpu *gpu, int index)
{
    hipDeviceProp_t properties;
    hipError_t error = hipGetDeviceProperties(&properties, index);
    if (error != hipSuccess)
        return error;
    snprintf(gpu->name, sizeof(gpu->name), "%s", properties.name);
    device_target(&properties, gpu->target);
    gpu->wave_size = properties.warpSize;
    gpu->simulated = is_simulated(gpu->name);
    gpu->has_code = has_code_for(gpu->target);
    return hipSuccess;
}

static void ask_runtime(void *shared)
{
    struct runtime *runtime = shared;
    int count = 0;
    hipError_t error = hipGetDeviceCount(&count);
    for (int i = 0; error == hipSuccess && i < count && i < MAX_GPUS; i++) {
        error = describe_gpu(&runtime->gpus[i], i);
        runtime->gpu_count += error == hipSuccess;
    }
    if (error != hipSuccess)
        snprintf(runtime->error, sizeof(runtime->error), "%s", hipGetErrorName(error));
    /* Without a GPU these fail on some versions, and 0 then stands for unknown. */
    if (hipRuntimeGetVersion(&runtime->version) != hipSuccess)
        runtime->version = 0;
    if (hipDriverGetVersion(&runtime->driver_version) != hipSuccess)
        runtime->driver_version = 0;
}

/* Some runtimes, such as Debian 13's, give a GPU the code of a compatible one. */
static bool runs_other_code(const struct runtime *runtime, int index, int seconds)
{
    char *command[] = {"env", visibility_setting(runtime, index), helper_path("MatrixTranspose"),
                       "--size=1", NULL};
    struct ending ending = child_wait(child_start(command, seconds));
    free(ending.output);
    return exited_with(&ending, STATUS_PASSED);
}

const struct runtime *query_runtime(int seconds)
{
    struct runtime *runtime =
        mmap(NULL, sizeof(*runtime), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (runtime == MAP_FAILED)
        err(STATUS_FAILED, NULL);
    runtime->ending = child_wait(child_call(ask_runtime, runtime, seconds));
    if (!exited_with(&runtime->ending, 0))
        runtime->gpu_count = 0;
    for (int i = 0; i < runtime->gpu_count; i++)
        if (!runtime->gpus[i].has_code)
            runtime->gpus[i].has_code = runs_other_code(runtime, i, seconds);
    return runtime;
}

char *visibility_setting(const struct runtime *runtime, int only)
{
    /* Our numbers are positions in the user's own list, if there is one. */
    const char *setting = getenv("HIP_VISIBLE_DEVICES");
    if (!setting || !*setting)
        setting = getenv("CUDA_VISIBLE_DEVICES");
    struct words users = split_list(setting ? setting : ""), shown = {NULL, 0};

    for (int i = 0; i < runtime->gpu_count; i++)
        if (only < 0 ? runtime->gpus[i].has_code : i == only)
            add_word(&shown, (size_t)i < users.count ? users.items[i] : format("%d", i));
    return format("%s_VISIBLE_DEVICES=%s", ON_NVIDIA ? "CUDA" : "HIP", join_words(&shown, ","));
}

struct words command_on_gpu(const struct runtime *runtime, int index, const char *program)
{
    int with_code = 0, with_code_before = 0;
    for (int i = 0; i < runtime->gpu_count; i++) {
        with_code += runtime->gpus[i].has_code;
        with_code_before += runtime->gpus[i].has_code && i < index;
    }

    struct words command = {NULL, 0};
    /* ROCm aborts a program that lacks code for any GPU in sight, even one that it never uses. */
    if (with_code < runtime->gpu_count) {
        add_word(&command, "env");
        add_word(&command, visibility_setting(runtime, -1));
    }
    add_word(&command, program);
    add_word(&command, format("--device=%d", with_code_before));
    return command;
}
