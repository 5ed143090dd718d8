#include "config.h"

#include <jansson.h>

#include "examination.h"
#include "targets.h"

/* Jansson refuses what is not UTF-8, and the environment may hold any bytes. */
static json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    char *ascii = format("%s", text);
    for (char *next = ascii; *next; next++)
        if (*next & 0x80)
            *next = '?';
    return json_string(ascii);
}

static json_t *gpu_object(const struct examination *examination, int index)
{
    const struct gpu *gpu = &examination->runtime->gpus[index];
    json_t *probes = json_object();
    for (enum probe probe = 0; probe < PROBES; probe++)
        json_object_set_new(probes, probe_name(probe),
                            json_string(probe_result_name(examination->probes[index][probe])));
    return json_pack("{si so so si sb sb so}", "index", index, "name", json_text(gpu->name),
                     "target", json_text(gpu->target), "wave_size", gpu->wave_size, "simulated",
                     gpu->simulated, "has_code", gpu->has_code, "probes", probes);
}

static json_t *finding_object(const struct finding *finding)
{
    return json_pack("{ss ss so so}", "severity", severity_name(finding->severity), "id",
                     finding->id, "cause", json_text(finding->cause), "cure",
                     json_text(finding->cure));
}

void print_json(const struct examination *examination)
{
    json_t *targets = json_array(), *gpus = json_array(), *findings = json_array();
    for (char **target = built_targets()->items; *target; target++)
        json_array_append_new(targets, json_string(*target));
    for (int i = 0; i < examination->runtime->gpu_count; i++)
        json_array_append_new(gpus, gpu_object(examination, i));
    for (size_t i = 0; i < examination->findings.count; i++)
        json_array_append_new(findings, finding_object(&examination->findings.items[i]));

    json_t *report = json_pack("{ss sb si sb so ss so so so}", "version", PACKAGE_VERSION, "ok",
                               examination->status == 0, "status", examination->status, "simulated",
                               examination->simulated, "driver", json_text(examination->driver),
                               "runtime", examination->runtime_version, "built_targets", targets,
                               "gpus", gpus, "findings", findings);
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(report);
}
