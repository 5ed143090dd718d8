#include "places.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "doctor/diagnosis.h"
#include "paths.h"
#include "targets.h"

/* Enough for the sample that copies between GPUs. */
#define SIMULATED_GPUS 2

static void add_place(struct places *places, struct place place)
{
    places->items = grow(places->items, places->count, sizeof(place));
    places->items[places->count++] = place;
}

static char *as_sentence(struct finding finding)
{
    return format("%s. Cure: %s", finding.cause, finding.cure);
}

static struct places no_gpu(const struct runtime *runtime)
{
    struct machine machine = inspect_machine("");
    struct findings findings = diagnose(&machine, runtime);
    bool broken = !exited_with(&runtime->ending, 0);
    return (struct places){
        .why_none =
            format("no usable GPU: %s. See hip-samples doctor, or use --sim to run on a "
                   "simulated GPU",
                   (broken ? runtime_crash(&machine, runtime) : *first_problem(&findings)).cause),
        .runtime_broken = broken,
    };
}

struct places gpu_places(int device, int seconds)
{
    const struct runtime *runtime = query_runtime(seconds);
    if (runtime->gpu_count == 0)
        return no_gpu(runtime);
    require_device(device, runtime->gpu_count);

    struct places places = {0};
    for (int i = 0; i < runtime->gpu_count; i++) {
        const struct gpu *gpu = &runtime->gpus[i];
        if (device != EVERY_DEVICE && device != i)
            continue;
        add_place(&places,
                  (struct place){
                      .label = format("%s (%sdevice %d)", processor_of(gpu->target),
                                      gpu->simulated ? "simulated, " : "", i),
                      .simulated = gpu->simulated,
                      .obstacle = gpu->has_code ? NULL : as_sentence(missing_code(runtime, i)),
                      .device = i,
                      .runtime = runtime,
                  });
    }
    return places;
}

static struct words simulator_processors(int seconds)
{
    char *command[] = {simulator_path(), "--list-gpus", NULL};
    struct ending ending = child_wait(child_start(command, seconds));
    if (!exited_with(&ending, 0))
        errx(STATUS_FAILED, "hip-sim %s: %s", describe_ending(&ending), ending.output);
    return split_list(ending.output);
}

/* Of the built targets that hip-sim runs, the one that the project tests most. */
static struct words default_target(const struct words *supported)
{
    const struct words *built = built_targets();
    const char *best = built->items[0];
    for (size_t i = 0; i < built->count; i++) {
        const char *processor = processor_of(built->items[i]);
        if (has_word(supported, processor) &&
            (!has_word(supported, processor_of(best)) || strcmp(processor, "gfx90a") == 0))
            best = built->items[i];
    }
    return split_list(best);
}

static struct words named_targets(const char *list)
{
    char *lower = format("%s", list);
    for (char *next = lower; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    struct words names = split_list(lower), targets = {NULL, 0};
    if (has_word(&names, "all"))
        return *built_targets();
    if (names.count == 0)
        errx(STATUS_USAGE, "--sim= needs targets, or 'all'");

    for (size_t i = 0; i < names.count; i++) {
        size_t found_before = targets.count;
        for (char **built = built_targets()->items; *built; built++)
            if (code_fits(names.items[i], *built))
                add_word(&targets, *built);
        if (targets.count == found_before)
            errx(STATUS_USAGE, "the samples were not built for '%s', only for %s", names.items[i],
                 join_words(built_targets(), " "));
    }
    return targets;
}

/* These speak of the machine's own GPUs, and would hide or rename the simulated ones. */
static void forget_real_gpus(void)
{
    static const char *const variables[] = {"HSA_OVERRIDE_GFX_VERSION", "HSA_XNACK",
                                            "ROCR_VISIBLE_DEVICES",     "HIP_VISIBLE_DEVICES",
                                            "CUDA_VISIBLE_DEVICES",     "GPU_DEVICE_ORDINAL"};
    for (size_t i = 0; i < LENGTH(variables); i++)
        unsetenv(variables[i]);
}

struct places simulated_places(const char *targets, int device, int seconds)
{
    if (ON_NVIDIA)
        return (struct places){.why_none =
                                   "hip-sim simulates AMD GPUs, and this is NVIDIA's build"};
    if (access(simulator_path(), X_OK) != 0)
        return (struct places){.why_none = "hip-sim is not installed: apt install hip-sim, or "
                                           "see what configure's summary says of it"};
    require_device(device, SIMULATED_GPUS);
    forget_real_gpus();

    struct words supported = simulator_processors(seconds);
    struct words chosen = targets ? named_targets(targets) : default_target(&supported);
    struct places places = {0};
    for (size_t i = 0; i < chosen.count; i++) {
        const char *target = chosen.items[i];
        bool runs = has_word(&supported, processor_of(target));
        add_place(&places, (struct place){
                               .label = format("%s (simulated)", target),
                               .simulated = true,
                               .obstacle = runs ? NULL : format("hip-sim cannot run %s", target),
                               .device = device == EVERY_DEVICE ? 0 : device,
                               .target = target,
                           });
    }
    return places;
}

struct words command_at(const struct place *place, const char *program)
{
    if (place->runtime)
        return command_on_gpu(place->runtime, place->device, program);

    const char *parts[] = {
        simulator_path(),
        "--check",
        format("--gpu=%s", place->target),
        format("--count=%d", SIMULATED_GPUS),
        "--",
        program,
        format("--device=%d", place->device),
    };
    struct words command = {NULL, 0};
    for (size_t i = 0; i < LENGTH(parts); i++)
        add_word(&command, parts[i]);
    return command;
}
