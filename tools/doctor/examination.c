#include "examination.h"

#include <stdlib.h>

#include "diagnosis.h"
#include "paths.h"
#include "targets.h"

/* Samples make the probes: they check every call, and compare poisoned output with a reference. */
static const struct {
    const char *name, *sample, *argument, *id, *subject, *cure;
} probes[PROBES] = {
    [PROBE_KERNEL] = {"kernel", "MatrixTranspose", "--size=67x131", "kernel-failed",
                      "a small kernel",
                      "a program that never calls hipGetLastError would seem to run and change no "
                      "data; find the failing step with AMD_LOG_LEVEL=3 hip-samples run "
                      "MatrixTranspose, and see sudo dmesg"},
    [PROBE_WAVE] = {"wave", "shfl", "--size=67x131", "wave-failed",
                    "a kernel that relies on the wave size",
                    "code built for another wave size gives wrong results: unset "
                    "HSA_OVERRIDE_GFX_VERSION, and build without -mwavefrontsize64"},
    [PROBE_PRINTF] = {"printf", "hello_world", NULL, "printf-failed", "device printf",
                      "it needs PCIe atomics: move the card to a slot wired to the CPU (sudo lspci "
                      "-vv | grep AtomicOps shows ReqEn+), or keep printf out of kernels"},
};

const char *probe_name(enum probe probe)
{
    return probes[probe].name;
}

const char *probe_result_name(enum result result)
{
    static const char *const names[] = {
        [PASSED] = "passed", [FAILED] = "failed", [SKIPPED] = "not run"};
    return names[result];
}

static enum result run_probe(struct examination *examination, int gpu, enum probe probe,
                             int seconds)
{
    struct words command =
        command_on_gpu(examination->runtime, gpu, helper_path(probes[probe].sample));
    if (probes[probe].argument)
        add_word(&command, probes[probe].argument);
    struct ending ending = child_wait(child_start(command.items, seconds));
    struct verdict verdict = judge(&ending);
    free(ending.output);
    if (verdict.result == PASSED)
        return PASSED;

    add_finding(&examination->findings, PROBLEM, probes[probe].id,
                format("on GPU %d, %s failed: %s", gpu, probes[probe].subject, verdict.reason),
                probes[probe].cure);
    return FAILED;
}

/* Where no kernel runs, the other probes would only repeat that. */
static void probe_gpu(struct examination *examination, int gpu, int seconds)
{
    enum result *results = examination->probes[gpu];
    for (enum probe probe = 0; probe < PROBES; probe++) {
        bool worthwhile = examination->runtime->gpus[gpu].has_code &&
                          (probe == PROBE_KERNEL || results[PROBE_KERNEL] == PASSED);
        results[probe] = worthwhile ? run_probe(examination, gpu, probe, seconds) : SKIPPED;
    }
}

static const char *cuda_version(int number)
{
    return format("CUDA %d.%d", number / 1000, number % 1000 / 10);
}

static const char *describe_driver(const struct examination *examination,
                                   const struct machine *machine)
{
    if (examination->simulated)
        return "hip-sim (simulated)";
    if (ON_NVIDIA && examination->runtime->driver_version != 0)
        return format("NVIDIA, for %s", cuda_version(examination->runtime->driver_version));
    if (!ON_NVIDIA && machine->driver_loaded)
        return format("amdgpu %s", machine->driver_version);
    return "none";
}

static const char *describe_runtime(int version)
{
    if (version == 0)
        return "unknown";
    if (ON_NVIDIA)
        return cuda_version(version);
    return format("HIP %d.%d.%d", version / 10000000, version / 100000 % 100, version % 100000);
}

static void conclude(struct examination *examination)
{
    bool tried = !exited_with(&examination->runtime->ending, 0);
    for (int gpu = 0; gpu < examination->runtime->gpu_count; gpu++)
        tried |= examination->probes[gpu][PROBE_KERNEL] != SKIPPED;

    if (!tried) {
        examination->status = STATUS_SKIPPED;
        examination->conclusion = "HIP does not work here: no kernel could be run.";
    } else if (first_problem(&examination->findings)) {
        examination->status = STATUS_FAILED;
        examination->conclusion = "HIP has problems here.";
    } else {
        examination->status = STATUS_PASSED;
        examination->conclusion = examination->simulated
                                      ? "HIP works on the simulated GPU. This says nothing about "
                                        "your hardware or its driver."
                                      : "HIP works.";
    }
}

const struct examination *examine(const char *root, int seconds)
{
    static struct examination examination;
    const struct runtime *runtime = examination.runtime = query_runtime(seconds);
    struct machine machine = inspect_machine(root);

    examination.simulated = machine.simulated;
    examination.findings = diagnose(&machine, runtime);
    for (int gpu = 0; gpu < runtime->gpu_count; gpu++) {
        examination.simulated |= runtime->gpus[gpu].simulated;
        probe_gpu(&examination, gpu, seconds);
    }
    examination.driver = describe_driver(&examination, &machine);
    examination.runtime_version = describe_runtime(runtime->version);
    conclude(&examination);
    return &examination;
}
