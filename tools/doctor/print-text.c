#include <stdio.h>

#include "examination.h"
#include "targets.h"

static void print_gpu(const struct examination *examination, int index)
{
    const struct gpu *gpu = &examination->runtime->gpus[index];
    printf("GPU %-6d %s, %s, wave size %d\n%10s", index, gpu->name, gpu->target, gpu->wave_size,
           "");
    for (enum probe probe = 0; probe < PROBES; probe++)
        printf(" %s %s%s", probe_name(probe), probe_result_name(examination->probes[index][probe]),
               probe + 1 < PROBES ? "," : "\n");
}

void print_text(const struct examination *examination)
{
    printf("driver     %s\n", examination->driver);
    printf("runtime    %s\n", examination->runtime_version);
    printf("built for  %s\n", join_words(built_targets(), " "));
    for (int i = 0; i < examination->runtime->gpu_count; i++)
        print_gpu(examination, i);

    for (size_t i = 0; i < examination->findings.count; i++) {
        const struct finding *finding = &examination->findings.items[i];
        printf("\n%-10s %s\n", severity_name(finding->severity), finding->cause);
        if (finding->cure)
            printf("cure       %s\n", finding->cure);
    }
    printf("\n%s\n", examination->conclusion);
}
