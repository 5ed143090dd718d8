/* Preloaded in place of the HIP runtime. FAKE_GPUS is "crash", "hang" or a list of targets. */
#include <hip/hip_runtime_api.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_TARGETS 8

static const char *targets[MAX_TARGETS];

hipError_t hipGetDeviceCount(int *count)
{
    static char list[256];
    const char *setting = getenv("FAKE_GPUS");
    snprintf(list, sizeof(list), "%s", setting ? setting : "");
    if (strcmp(list, "crash") == 0)
        raise(SIGSEGV);
    if (strcmp(list, "hang") == 0)
        pause();

    *count = 0;
    for (char *next = strtok(list, " "); next && *count < MAX_TARGETS; next = strtok(NULL, " "))
        targets[(*count)++] = next;
    return *count > 0 ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    *prop = (hipDeviceProp_t){.name = "Fake GPU", .warpSize = 64};
    snprintf(prop->gcnArchName, sizeof(prop->gcnArchName), "%s", targets[deviceId]);
    return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = 60443482;
    return hipSuccess;
}

hipError_t hipDriverGetVersion(int *driverVersion)
{
    return hipRuntimeGetVersion(driverVersion);
}
