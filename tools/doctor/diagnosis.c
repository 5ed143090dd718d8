/* Diagnoses the HIP runtime, its settings, and the code that it needs. */
#include "diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "targets.h"

#define OVERRIDE "HSA_OVERRIDE_GFX_VERSION"

static const char *const visibility_variables[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                                   "CUDA_VISIBLE_DEVICES"};

/* Returns a built target that the GPU executes under another name, or NULL. */
static const char *stand_in_for(const char *processor)
{
    for (char **built = built_targets()->items; *built; built++)
        if (strcmp(processor_of(*built), processor) != 0 &&
            executes_code_of(processor, processor_of(*built)))
            return processor_of(*built);
    return NULL;
}

/* The override renames every GPU, so any others must be hidden by `hiding`. */
static const char *override_or(const char *processor, const char *hiding, const char *other_cure)
{
    const char *stand_in = stand_in_for(processor);
    if (!stand_in)
        return other_cure;
    return format("export " OVERRIDE "=%s%s%s (it executes %s's code), or %s",
                  version_of_processor(stand_in), hiding ? " " : "", hiding ? hiding : "", stand_in,
                  other_cure);
}

static const char *cure_for_missing_code(const struct runtime *runtime, int index)
{
    const char *processor = processor_of(runtime->gpus[index].target);
    const char *rebuild = format("build for it: ./configure --with-offload-arch=%s", processor);
    /* Under an override, the processor's name is already false. */
    if (getenv(OVERRIDE))
        return format("unset " OVERRIDE ", or %s", rebuild);

    for (int i = 0; i < runtime->gpu_count; i++)
        if (runtime->gpus[i].has_code)
            return format("hide it: export %s, or %s", visibility_setting(runtime, -1), rebuild);
    return override_or(processor,
                       runtime->gpu_count > 1 ? visibility_setting(runtime, index) : NULL, rebuild);
}

struct finding missing_code(const struct runtime *runtime, int index)
{
    const char *target = runtime->gpus[index].target;
    return (struct finding){
        PROBLEM,
        "no-code",
        format("there is no code for GPU %d (%s%s), only for %s, so programs stop with "
               "hipErrorNoBinaryForGpu or \"invalid device function\"",
               index, is_integrated(processor_of(target)) ? "an integrated " : "", target,
               join_words(built_targets(), " ")),
        cure_for_missing_code(runtime, index),
    };
}

static void diagnose_override(struct findings *findings, const struct machine *machine)
{
    const char *version = getenv(OVERRIDE);
    if (!version)
        return;
    const char *claimed = processor_of_version(version);
    if (!claimed) {
        add_finding(findings, PROBLEM, "override-malformed",
                    format(OVERRIDE " is '%s', which is not a version such as 10.3.0", version),
                    "unset " OVERRIDE);
        return;
    }

    add_finding(findings, NOTE, "override-set",
                format(OVERRIDE "=%s makes every GPU pass for a %s", version, claimed), NULL);
    for (int i = 0; i < machine->gpu_count; i++) {
        const char *processor = machine->gpus[i].processor;
        if (processor && !executes_code_of(processor, claimed))
            add_finding(findings, WARNING, "override-unsafe",
                        format("%s and %s have different instruction sets, so under " OVERRIDE
                               "=%s programs can crash or compute wrongly",
                               processor, claimed, version),
                        "unset " OVERRIDE);
    }
}

static void diagnose_visibility(struct findings *findings, const struct runtime *runtime)
{
    bool hidden =
        runtime->gpu_count == 0 && exited_with(&runtime->ending, 0) && !first_problem(findings);
    for (size_t i = 0; i < LENGTH(visibility_variables); i++) {
        const char *name = visibility_variables[i], *value = getenv(name);
        if (value && hidden)
            add_finding(findings, PROBLEM, "gpus-hidden",
                        format("the runtime finds no GPU, and %s is '%s'", name, value),
                        format("unset %s", name));
        else if (value)
            add_finding(findings, NOTE, "visibility-set",
                        format("%s='%s' selects and renumbers the GPUs", name, value), NULL);
    }
}

static bool runtime_lists(const struct runtime *runtime, const char *processor)
{
    for (int i = 0; i < runtime->gpu_count; i++)
        if (code_fits(processor, runtime->gpus[i].target))
            return true;
    return false;
}

/* The runtime passes over a GPU that it does not know, without a word. */
static void diagnose_unknown_gpus(struct findings *findings, const struct machine *machine,
                                  const struct runtime *runtime)
{
    static const char upgrade[] = "install a ROCm that knows it; rocminfo shows what this one sees";
    bool user_intervenes = getenv(OVERRIDE) != NULL;
    for (size_t i = 0; i < LENGTH(visibility_variables); i++)
        user_intervenes |= getenv(visibility_variables[i]) != NULL;
    if (user_intervenes || first_problem(findings))
        return;

    for (int i = 0; i < machine->gpu_count; i++) {
        const char *processor = machine->gpus[i].processor;
        if (!processor || machine->gpus[i].render_node.error || runtime_lists(runtime, processor))
            continue;
        add_finding(findings, runtime->gpu_count > 0 ? WARNING : PROBLEM, "gpu-unknown",
                    format("the driver has a %s, which the runtime does not use", processor),
                    machine->gpu_count == 1 ? override_or(processor, NULL, upgrade) : upgrade);
    }
}

struct finding runtime_crash(const struct machine *machine, const struct runtime *runtime)
{
    struct words discrete = {NULL, 0};
    const char *suspect = NULL;
    int number = 0;
    for (const struct driver_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count;
         gpu++) {
        /* The runtime numbers only the GPUs that it can open. */
        if (gpu->render_node.error != 0)
            continue;
        if (gpu->processor && is_integrated(gpu->processor))
            suspect = gpu->processor;
        else
            add_word(&discrete, format("%d", number));
        number++;
    }

    const char *cause =
        format("the HIP runtime %s while starting", describe_ending(&runtime->ending));
    const char *cure = "see how far it gets: AMD_LOG_LEVEL=3 rocminfo";
    if (ON_NVIDIA)
        cure = "check the driver: nvidia-smi";
    if (suspect) {
        cause = format("%s; it may not support the integrated %s", cause, suspect);
        cure = discrete.count > 0
                   ? format("export ROCR_VISIBLE_DEVICES=%s", join_words(&discrete, ","))
                   : "install a newer ROCm, or use hip-samples run --sim";
    }
    return (struct finding){PROBLEM, "runtime-crash", cause, cure};
}

struct findings diagnose(const struct machine *machine, const struct runtime *runtime)
{
    struct findings findings = {NULL, 0};
    if (!ON_NVIDIA) {
        diagnose_driver(&findings, machine);
        diagnose_override(&findings, machine);
    }
    if (!exited_with(&runtime->ending, 0))
        keep_finding(&findings, runtime_crash(machine, runtime));
    diagnose_visibility(&findings, runtime);
    diagnose_unknown_gpus(&findings, machine, runtime);

    if ((runtime->gpu_count == 0 || *runtime->error) && !first_problem(&findings))
        add_finding(&findings, PROBLEM, "runtime-has-no-gpu",
                    format("the runtime cannot use a GPU (%s)",
                           *runtime->error ? runtime->error : "it lists none"),
                    ON_NVIDIA ? "install an NVIDIA driver at least as new as the CUDA toolkit; "
                                "nvidia-smi shows the one in use"
                              : "see what the runtime says: AMD_LOG_LEVEL=3 rocminfo");

    for (int i = 0; i < runtime->gpu_count; i++)
        if (!runtime->gpus[i].has_code)
            keep_finding(&findings, missing_code(runtime, i));
    return findings;
}
