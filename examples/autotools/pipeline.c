/* Runs a kernel that uses two rdc archives, then one from a shared library, and checks both. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "steps.h"

#define OFFSET 1000

static void check(hipError_t error, const char *what)
{
    if (error != hipSuccess) {
        fprintf(stderr, "cannot %s: %s; try `hip-samples doctor`\n", what, hipGetErrorName(error));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    int table[COUNT], output[COUNT];
    for (int i = 0; i < COUNT; i++)
        table[i] = 3 * i + 1;

    void *device_values;
    check(hipMalloc(&device_values, sizeof output), "allocate on the GPU");
    check(launch_lookup(device_values, table, OFFSET), "look up");
    check(launch_negate(device_values), "negate");
    check(hipMemcpy(output, device_values, sizeof output, hipMemcpyDeviceToHost), "copy out");
    check(hipFree(device_values), "free");

    int errors = 0;
    for (int i = 0; i < COUNT; i++)
        errors += output[i] != -(table[i] + OFFSET);
    puts(errors ? "FAILED" : "PASSED!");
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
