/* Runs the kernel in kernel.hip, which uses the device archive, and checks what it computed. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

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

    void *device_output;
    check(hipMalloc(&device_output, sizeof output), "allocate on the GPU");
    check(set_table(table), "set the table");
    check(launch_square_table(device_output), "launch the kernel");
    check(hipMemcpy(output, device_output, sizeof output, hipMemcpyDeviceToHost), "copy out");
    check(hipFree(device_output), "free");

    int errors = 0;
    for (int i = 0; i < COUNT; i++)
        errors += output[i] != table[i] * table[i];
    puts(errors ? "FAILED" : "PASSED!");
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
